"""Plumbing for text: decoding, language, sentences, numbers and safe display."""
