"""A tree as Weka, scikit-learn or rpart prints it, to compare line by line. Never translated."""
