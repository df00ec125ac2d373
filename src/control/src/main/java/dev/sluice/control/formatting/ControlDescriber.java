package dev.sluice.control.formatting;

import static dev.sluice.control.common.NumberFormats.formatCount;
import static dev.sluice.control.common.NumberFormats.formatInteger;
import static dev.sluice.control.common.NumberFormats.formatPercent;
import static dev.sluice.control.common.RateFormat.formatRate;

import dev.sluice.control.common.DurationFormat;
import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.model.ControlState;
import dev.sluice.control.model.DiversionState;
import dev.sluice.control.model.DiversionState.DiversionPolicy;
import dev.sluice.control.model.DiversionState.DivertedTenant;
import dev.sluice.control.model.FlagState;
import dev.sluice.control.model.FlowState;
import dev.sluice.control.model.LimitState;
import dev.sluice.control.model.LimitState.StoredLimit;
import dev.sluice.control.model.LockState;
import dev.sluice.control.model.PauseState;
import dev.sluice.control.model.Ramp;
import dev.sluice.control.model.RampPlan;
import dev.sluice.control.model.RouteState;
import dev.sluice.control.model.RouteState.RouteTarget;
import dev.sluice.core.flow.Diversion;
import dev.sluice.core.flow.Limit;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Describes the effect of a control of any kind as a phrase, such as "deferring all MailJob jobs". */
public final class ControlDescriber {

    private ControlDescriber() {}

    /** Returns the effect of {@code state}. A {@link FlowState} with no value is described as the absent control. */
    public static String describeEffect(ControlState state) {
        return switch (state) {
            case FlagState flag -> describeFlag(flag);
            case LockState _ -> "changes are locked";
            case PauseState pause -> (pause.altersJobs() ? "pausing" : "running") + " the queue " + pause.queue();
            case LimitState limit -> describeLimit(limit);
            case RouteState route -> describeRoute(route);
            case DiversionState diversion -> describeDiversion(diversion);
        };
    }

    /** Returns the effect that the control has after {@code state} expires. */
    public static String describeAfterExpiry(FlowState<?> state) {
        Instant expiry = state.findNextExpiry();
        FlowState<?> remaining = expiry == null ? null : state.applyExpiry(expiry);
        return describeEffect(remaining == null ? FlowState.ofAbsent(state.toControlKey()) : remaining);
    }

    /** Returns a phrase such as "ramping on to 50%, 100% every 5 min, and back to false above 5% errors". */
    public static String describeRamp(Ramp ramp) {
        RampPlan plan = ramp.plan();
        String remainingSteps = plan.steps().stream()
                .skip(ramp.step() + 1L)
                .map(NumberFormats::formatPercent)
                .collect(Collectors.joining(", "));
        String interval = DurationFormat.format(Duration.ofMillis(plan.everyMillis()));
        return (ramp.reachedLastStep()
                        ? "watching the ramp's last step for " + interval
                        : "ramping on to " + remainingSteps + " every " + interval)
                + (plan.maxErrorPercent() == null
                        ? ""
                        : ", and back to false above " + formatPercent(plan.maxErrorPercent()) + " errors")
                + (ramp.stalled() ? "; waiting for " + Ramp.MIN_JOBS_PER_STEP + " jobs to end in this step" : "");
    }

    /** Returns a phrase such as "diverting the jobs of tenant=acme to overflow". */
    public static String describeDivertedTenant(DivertedTenant tenant) {
        Diversion diversion = tenant.diversion();
        return diversion.rate() != null
                ? "limiting the jobs of %s to %s".formatted(tenant.formatTenant(), formatRate(diversion.rate()))
                : "diverting the jobs of %s to %s%s"
                        .formatted(
                                tenant.formatTenant(),
                                diversion.target(),
                                tenant.drained() ? ", which has drained" : "");
    }

    private static String describeFlag(FlagState state) {
        return FlagDescriber.of(List.of(state.flag())).summarizeEffect()
                + (state.ramp() == null ? "" : "; " + describeRamp(state.ramp()));
    }

    private static String describeLimit(LimitState state) {
        StoredLimit value = state.timed().value();
        if (value == null) {
            return "running " + state.worker() + " jobs with no limit";
        }
        Limit limit = value.limit();
        List<String> bounds = listBounds(limit);
        String limiting = "limiting " + state.worker() + " jobs to " + String.join(", ", bounds)
                + (limit.per() == null ? "" : " per " + limit.per());
        if (limit.breakerPercent() == null) {
            return limiting;
        }
        String threshold = formatPercent(limit.breakerPercent());
        if (limit.breakerOpen()) {
            return "deferring " + state.worker() + " jobs but for a few probes, since their breaker of " + threshold
                    + " is open" + (bounds.isEmpty() ? "" : ", and otherwise " + limiting);
        }
        return bounds.isEmpty()
                ? "guarding " + state.worker() + " jobs with a breaker at " + threshold + " failures"
                : limiting + ", with a breaker at " + threshold + " failures";
    }

    private static List<String> listBounds(Limit limit) {
        List<String> bounds = new ArrayList<>();
        if (limit.rate() != null) {
            bounds.add(formatRate(limit.rate()));
        }
        if (limit.concurrency() != null) {
            bounds.add(formatInteger(limit.concurrency()) + " at once");
        }
        if (limit.enqueueRate() != null) {
            bounds.add(formatRate(limit.enqueueRate()) + " enqueued");
        }
        if (limit.maxBacklog() != null) {
            bounds.add("a backlog of " + formatInteger(limit.maxBacklog()));
        }
        return bounds;
    }

    private static String describeRoute(RouteState state) {
        RouteTarget target = state.timed().value();
        return target == null
                ? "routing nothing by " + state.selector()
                : "routing new jobs that match " + state.selector() + " to the queue " + target.queue();
    }

    private static String describeDiversion(DiversionState state) {
        DiversionPolicy policy = state.timed().value();
        if (policy == null) {
            return "diverting no tenant from the queue " + state.queue();
        }
        String watching = "watching the queue %s for a %s that floods it past %s"
                .formatted(state.queue(), policy.by(), formatCount(policy.over(), "job"));
        return Stream.concat(
                        policy.diverted().stream().map(ControlDescriber::describeDivertedTenant), Stream.of(watching))
                .collect(Collectors.joining(", and "));
    }
}
