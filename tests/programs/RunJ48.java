import java.nio.file.Files;
import java.nio.file.Path;
import weka.classifiers.Evaluation;
import weka.classifiers.trees.J48;

/** For each line of arguments in a file, prints what `java weka.classifiers.trees.J48` prints. */
public class RunJ48 {
    public static void main(String[] args) throws Exception {
        for (String line : Files.readAllLines(Path.of(args[0]))) {
            System.out.print(Evaluation.evaluateModel(new J48(), line.split("\t")) + "\f");
        }
    }
}
