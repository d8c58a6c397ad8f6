"""The parts of the Practise screen."""
