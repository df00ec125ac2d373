package dev.sluice.control.controls;

import dev.sluice.control.auth.Actor;
import dev.sluice.control.auth.Caller;
import dev.sluice.control.auth.EnvironmentRegistry;
import dev.sluice.control.auth.Permission;
import dev.sluice.control.changes.ChangeRequest;
import dev.sluice.control.changes.ChangeResult;
import dev.sluice.control.changes.ChangeService;
import dev.sluice.control.common.Page;
import dev.sluice.control.formatting.ControlDescriber;
import dev.sluice.control.model.ChangeTrigger;
import dev.sluice.control.model.ControlKind;
import dev.sluice.control.model.ControlState;
import dev.sluice.control.model.ExpiringValue;
import dev.sluice.control.model.FlowState;
import dev.sluice.control.rules.ControlRepository;
import dev.sluice.control.rules.RuleCache;
import dev.sluice.control.storage.TransactionRunner;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists the controls that have a {@link FlowState}, and updates them through {@code ChangeService}. */
@Singleton
public class FlowControlEditor {
    /** Computes a control's next value from its current value. Null means absent. */
    interface ValueUpdater<T> {
        @Nullable
        T computeNext(@Nullable T current, Instant now);
    }

    /** Computes a control's next value and expiry. {@code until} is the requested expiry. */
    interface ExpiringValueUpdater<T> {
        ExpiringValue<T> computeNext(ExpiringValue<T> before, Instant now, @Nullable Instant until);
    }

    /** The representation of a control in commands and the API. */
    public record FlowControlView<T>(
            String name,
            String effect,
            @Nullable T value,
            Actor owner,
            @Nullable String reason,
            Instant since,
            @Nullable Instant expiresAt,
            long changeId) {}

    /** A page of the controls of one kind. */
    public record FlowControlPage<T>(
            String environment,
            List<FlowControlView<T>> items,
            @Nullable String next) {}

    private final ChangeService changeService;
    private final ControlRepository controlRepository;
    private final EnvironmentRegistry environments;
    private final TransactionRunner transactionRunner;
    private final RuleCache ruleCache;

    FlowControlEditor(
            ChangeService changeService,
            ControlRepository controlRepository,
            EnvironmentRegistry environments,
            TransactionRunner transactionRunner,
            RuleCache ruleCache) {
        this.changeService = changeService;
        this.controlRepository = controlRepository;
        this.environments = environments;
        this.transactionRunner = transactionRunner;
        this.ruleCache = ruleCache;
    }

    /** Sets the value to {@code next} and keeps the expiry, provided that the current state equals {@code expected}. */
    public <T> void adjustAutomatically(
            String environment, String action, String reason, FlowState<T> expected, T next) {
        changeService.commitAutomaticChange(
                environment,
                action,
                ChangeTrigger.ADJUSTMENT,
                reason,
                changeSet -> changeSet
                        .findCurrentState(expected.toControlKey(), ControlState.class)
                        .filter(expected::equals)
                        .ifPresent(_ -> changeSet.putState(
                                expected.toControlKey(),
                                expected.withExpiringValue(expected.timed().withValue(next)))));
        ruleCache.refreshRules(environment);
    }

    /** Updates the value of the control identified by {@code absent}, a state with no value. */
    <T> ChangeResult updateValue(ChangeRequest request, String action, FlowState<T> absent, ValueUpdater<T> updater) {
        return updateValueAndExpiry(
                request,
                action,
                absent,
                (before, now, until) -> before.withValueAndExpiry(updater.computeNext(before.value(), now), until));
    }

    /** Updates a control with an {@code updater} that also computes the expiry, as a partial update requires. */
    <T> ChangeResult updateValueAndExpiry(
            ChangeRequest request, String action, FlowState<T> absent, ExpiringValueUpdater<T> updater) {
        return changeService.applyChange(request, action, changeSet -> {
            ExpiringValue<T> before = changeSet
                    .findCurrentState(absent.toControlKey(), ControlState.class)
                    .map(FlowControlEditor::<T>getExpiringValue)
                    .orElseGet(ExpiringValue::ofAbsent);
            ExpiringValue<T> after = updater.computeNext(before, changeSet.getTimestamp(), changeSet.getExpiry());

            changeSet.putState(
                    absent.toControlKey(),
                    after.equals(ExpiringValue.ofAbsent()) ? null : absent.withExpiringValue(after));
        });
    }

    /** Returns a page of the controls of {@code kind}, ordered by {@code sortKey}, which must be unique. */
    <T> FlowControlPage<T> listControls(
            Caller caller,
            @Nullable String env,
            ControlKind kind,
            Page.Request request,
            Function<FlowControlView<T>, String> sortKey) {
        String environment = environments.authorizeEnvironment(caller, Permission.READ_FLAGS, env);
        Stream<FlowControlView<T>> views = transactionRunner
                .callInTransaction(
                        () -> controlRepository.findByNameContaining(environment, kind, "", Page.Request.UNLIMITED))
                .stream()
                .map(control -> new FlowControlView<>(
                        control.key().name(),
                        ControlDescriber.describeEffect(control.state()),
                        FlowControlEditor.<T>getExpiringValue(control.state()).value(),
                        control.owner(),
                        control.reason(),
                        control.startedAt(),
                        control.state().findNextExpiry(),
                        control.changeId()));
        Page<FlowControlView<T>> page = Page.paginate(views, request, sortKey);
        return new FlowControlPage<>(environment, page.items(), page.next());
    }

    @SuppressWarnings("unchecked") // The kind of a key determines the type of its state.
    private static <T> ExpiringValue<T> getExpiringValue(ControlState state) {
        return ((FlowState<T>) state).timed();
    }
}
