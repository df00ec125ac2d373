package dev.sluice.control.diagnosis;

import java.util.SplittableRandom;

/** Seeded random values from the distributions that the simulation uses. */
final class SeededRandom {

    private final SplittableRandom random;

    SeededRandom(long seed) {
        random = new SplittableRandom(seed);
    }

    boolean nextBoolean(double probability) {
        return random.nextDouble() < probability;
    }

    int nextInt(int min, int max) {
        return random.nextInt(min, max + 1);
    }

    double nextUniform(double min, double max) {
        return random.nextDouble(min, max);
    }

    /** Returns a log-uniform value between {@code min} and {@code max}. */
    double nextLogUniform(double min, double max) {
        return Math.exp(nextUniform(Math.log(min), Math.log(max)));
    }

    double nextGaussian() {
        return random.nextGaussian();
    }

    double nextExponential() {
        return random.nextExponential();
    }

    /** Returns a log-normal value with a mean of 1 and a standard deviation of {@code standardDeviation}. */
    double nextLogNormal(double standardDeviation) {
        double variance = Math.log(1 + standardDeviation * standardDeviation);
        return Math.exp(Math.sqrt(variance) * nextGaussian() - variance / 2);
    }

    /** Returns a rank from 1 to {@code count}, with probability approximately proportional to its inverse. */
    int nextZipf(int count) {
        return (int) nextLogUniform(1, count + 1.0);
    }
}
