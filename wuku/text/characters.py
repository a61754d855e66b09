"""Classes of characters, to go between the brackets of a regular expression."""

LETTERS = "A-Za-zÀ-ÖØ-öø-ɏΑ-ωЁА-яёⅠ-ⅿ"
HAN = "一-鿿"
ZERO_WIDTH = "\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2064\ufeff"
