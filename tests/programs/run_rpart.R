# For each line of a file (a table, then rpart's arguments), prints the tree and its cp table.
library(rpart)
for (job in strsplit(readLines(commandArgs(TRUE)[1]), "\t")) {
  data <- read.csv(job[1], stringsAsFactors = TRUE, na.strings = "")
  folds <- data$fold
  data$fold <- NULL
  fit <- eval(parse(text = sprintf("rpart(y ~ ., data, xval = folds, %s)", job[2])))
  fit$call <- quote(CALL)
  print(fit)
  printcp(fit)
  cat("\f")
}
