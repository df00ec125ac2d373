package dev.sluice.bench.harness;

/** A measurement that {@code ./sluice bench NAME} runs. It prints its own tables. */
public interface Benchmark {
    String getName();

    String getSummary();

    void run(BenchmarkOptions options) throws Exception;
}
