"""`python -m train`, the form that torchrun starts."""

from train.commands import main

if __name__ == "__main__":
    main(prog_name="train")
