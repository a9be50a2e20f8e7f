"""Plumbing for text: decoding, language, sentences, numbers, safe display and safe writing."""
