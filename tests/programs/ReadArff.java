// Prints what Weka reads from each ARFF file, as one line of JSON: null if it refuses the file.

import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import weka.core.Attribute;
import weka.core.Instance;
import weka.core.Instances;

public class ReadArff {
    public static void main(String[] paths) {
        for (String path : paths) {
            Instances table;
            try (Reader file = Files.newBufferedReader(Path.of(path))) {
                table = new Instances(file);
            } catch (Exception refusal) {
                System.err.println(path + ": " + refusal);
                System.out.println("null");
                continue;
            }
            List<String> columns = new ArrayList<>();
            for (int j = 0; j < table.numAttributes(); j++) {
                columns.add(column(table, table.attribute(j)));
            }
            List<Double> weights = new ArrayList<>();
            for (int i = 0; i < table.numInstances(); i++) {
                weights.add(table.instance(i).weight());
            }
            System.out.printf("{\"columns\": %s, \"weights\": %s}%n", columns, weights);
        }
    }

    static String column(Instances table, Attribute attribute) {
        List<String> order = new ArrayList<>();
        for (int k = 0; attribute.isNominal() && k < attribute.numValues(); k++) {
            order.add(quoted(attribute.value(k)));
        }
        List<String> cells = new ArrayList<>();
        for (int i = 0; i < table.numInstances(); i++) {
            Instance row = table.instance(i);
            if (row.isMissing(attribute)) {
                cells.add("null");
            } else if (attribute.type() == Attribute.NUMERIC) {
                cells.add(Double.toString(row.value(attribute)));
            } else {
                cells.add(quoted(row.stringValue(attribute)));
            }
        }
        String type = List.of("numeric", "nominal", "string", "date", "relational").get(attribute.type());
        return String.format(
            "{\"name\": %s, \"type\": \"%s\", \"order\": %s, \"cells\": %s}",
            quoted(attribute.name()), type, order, cells);
    }

    static String quoted(String text) {
        StringBuilder json = new StringBuilder("\"");
        for (char letter : text.toCharArray()) {
            json.append(String.format("\\u%04x", (int) letter));
        }
        return json + "\"";
    }
}
