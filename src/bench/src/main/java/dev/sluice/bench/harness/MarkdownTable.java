package dev.sluice.bench.harness;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A Markdown table with aligned columns, for both a terminal and the docs. */
public final class MarkdownTable {
    private final List<List<String>> rows = new ArrayList<>();

    public MarkdownTable(String... headings) {
        addRow(headings);
        addRow(Collections.nCopies(headings.length, "---"));
    }

    /** Formats {@code value} with one decimal if it is below 100, and otherwise with none. */
    public static String formatValue(double value) {
        return String.format(Locale.ROOT, value < 100 ? "%.1f" : "%,.0f", value);
    }

    public static String formatInteger(double value) {
        return String.format(Locale.ROOT, "%,.0f", value);
    }

    public static String formatTargetResult(String target, boolean met) {
        return target + (met ? ": met" : ": MISSED");
    }

    public void addRow(String... cells) {
        addRow(List.of(cells));
    }

    public void addRow(List<String> cells) {
        rows.add(cells);
    }

    /** Prints the table, unless it has no data rows. */
    public void printTable() {
        if (rows.size() > 2) {
            System.out.println();
            rows.forEach(row -> System.out.println(IntStream.range(0, row.size())
                    .mapToObj(column -> padCell(row.get(column), column))
                    .collect(Collectors.joining(" | ", "| ", " |"))));
        }
    }

    private String padCell(String cell, int column) {
        int width =
                rows.stream().mapToInt(row -> row.get(column).length()).max().orElseThrow();
        return cell + " ".repeat(width - cell.length());
    }
}
