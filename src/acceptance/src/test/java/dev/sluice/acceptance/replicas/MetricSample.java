package dev.sluice.acceptance.replicas;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** One line of the Prometheus exposition format. */
record MetricSample(String name, Map<String, String> labels, double value) {
    private static final Pattern SAMPLE = Pattern.compile("(?m)^(sluice_\\w+)\\{(.*)\\} (\\S+)$");
    private static final Pattern LABEL = Pattern.compile("(\\w+)=\"((?:\\\\.|[^\"\\\\])*)\"");

    /** Returns the samples of Sluice's own metrics in {@code scrape}. */
    static List<MetricSample> parseAll(String scrape) {
        return SAMPLE.matcher(scrape)
                .results()
                .map(sample -> new MetricSample(
                        sample.group(1),
                        LABEL.matcher(sample.group(2))
                                .results()
                                .collect(Collectors.toMap(label -> label.group(1), label -> label.group(2))),
                        Double.parseDouble(sample.group(3))))
                .toList();
    }
}
