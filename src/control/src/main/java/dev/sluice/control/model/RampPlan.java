package dev.sluice.control.model;

import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.core.FlagValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The parameters of a ramp.
 *
 * @param steps strictly increasing percentages
 * @param maxErrorPercent the percentage of failed jobs above which the flag is set to false; null for no rollback
 */
public record RampPlan(
        List<Double> steps,
        long everyMillis,
        @Nullable Double maxErrorPercent,
        @Nullable String sticky) {
    private static final int MAX_STEPS = 20;

    public RampPlan {
        if (steps.isEmpty() || steps.size() > MAX_STEPS) {
            throw RequestRejectedException.invalid("A ramp has 1 to " + MAX_STEPS + " steps, such as 10,50,100.");
        }
        for (int i = 0; i < steps.size(); i++) {
            if (steps.get(i) <= (i == 0 ? 0 : steps.get(i - 1))) {
                throw RequestRejectedException.invalid(
                        "A ramp's steps rise from above 0, such as 0.5,10,50,100. Commas separate the steps, so write decimals with a point.");
            }
        }
        if (maxErrorPercent != null && maxErrorPercent >= 100) {
            throw RequestRejectedException.invalid(
                    "No error rate is above 100%, so that limit would guard nothing. Give one such as 5%.");
        }
        steps = List.copyOf(steps);
    }

    public FlagValue getStepValue(int step) {
        return new FlagValue(steps.get(step), sticky);
    }
}
