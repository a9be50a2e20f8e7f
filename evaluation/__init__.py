"""Running question sets and scoring them."""
