package dev.sluice.bench.server;

/** The metrics of a server, in measurement order. */
enum ServerMetric {
    FIRST_CHANGES("One durable change, just after the fill, p50 ms", false, 1),
    TO_PROCESS("Change to one process, p50 ms", false, 100),
    TO_FLEET("Change to the last of 1,000 streams, p95 ms", false, 20),
    RULES_200("All rules, 200, a second", true, 5),
    RULES_304("All rules, 304, a second", true, 5),
    LATER_CHANGES("One durable change, after 3,000 more, p50 ms", false, 1),
    MEMORY("Resident MiB after the load, with 1,000 streams", false, 1);

    final String label;
    /** The factor by which Sluice must outperform Unleash. */
    final int target;

    private final boolean higherIsBetter;

    ServerMetric(String label, boolean higherIsBetter, int target) {
        this.label = label;
        this.higherIsBetter = higherIsBetter;
        this.target = target;
    }

    double computeAdvantage(double sluiceValue, double peerValue) {
        return higherIsBetter ? sluiceValue / peerValue : peerValue / sluiceValue;
    }
}
