"""One parser per site layout. Spiders and `crawler import` share them."""
