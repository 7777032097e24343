package sample;

import java.util.*;

/** A comment about cafés. */
public class Sample<T> extends Base implements Runnable {
    private static final String NAME = """
        a "name"
        """;

    enum Level { LOW, HIGH }

    record Pair(int left, int right) { }

    @Override
    public void run() {
        try (var in = open(NAME)) {
            for (int i = 0; i < 3; i++) {
                items.forEach(item -> send(item, new int[] { i }));
            }
        } catch (Exception e) {
            switch (e.getMessage()) {
                case "a" -> retry(new Runnable() { public void run() { } });
                default -> throw e;
            }
        }
    }
}
