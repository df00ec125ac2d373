package dev.sluice.control.controls;

import static java.util.Objects.requireNonNull;

import dev.sluice.control.auth.Caller;
import dev.sluice.control.auth.EnvironmentRegistry;
import dev.sluice.control.auth.Permission;
import dev.sluice.control.common.Page;
import dev.sluice.control.fleet.ControlCounterRepository;
import dev.sluice.control.fleet.WorkerCountBuffer;
import dev.sluice.control.model.Control;
import dev.sluice.control.model.ControlKey;
import dev.sluice.control.model.FlagState;
import dev.sluice.control.rules.ControlRepository;
import dev.sluice.control.storage.TransactionRunner;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Lists the controls that alter jobs, and the stored flags that have no effect. */
@Singleton
public class LingeringService {
    /**
     * One page of {@code items} and {@code safeToDelete}, each sorted oldest first.
     *
     * @param items the controls that alter jobs
     * @param safeToDelete the flags that are stored with their default value
     */
    public record LingeringPage(
            String environment,
            List<LingeringControl> items,
            List<LingeringControl> safeToDelete,
            @Nullable String next) {}

    private final EnvironmentRegistry environments;
    private final TransactionRunner transactionRunner;
    private final ControlRepository controlRepository;
    private final WorkerCountBuffer countBuffer;
    private final ControlCounterRepository counterRepository;
    private final Clock clock;

    LingeringService(
            EnvironmentRegistry environments,
            TransactionRunner transactionRunner,
            ControlRepository controlRepository,
            WorkerCountBuffer countBuffer,
            ControlCounterRepository counterRepository,
            Clock clock) {
        this.environments = environments;
        this.transactionRunner = transactionRunner;
        this.controlRepository = controlRepository;
        this.countBuffer = countBuffer;
        this.counterRepository = counterRepository;
        this.clock = clock;
    }

    public LingeringPage listControls(Caller caller, @Nullable String env, Duration olderThan, Page.Request request) {
        return listControls(
                environments.authorizeEnvironment(caller, Permission.READ_FLAGS, env),
                controlRepository::findAll,
                olderThan,
                request);
    }

    /** Returns the oldest controls that alter jobs, at most {@code limit}. */
    public List<LingeringControl> findOldest(Caller caller, @Nullable String env, int limit) {
        return listAlteringJobs(
                caller, env, environment -> controlRepository.findAlteringJobs(environment, limit), limit);
    }

    /** Returns the oldest controls among {@code keys} that alter jobs, at most {@code limit}. */
    public List<LingeringControl> findOldest(Caller caller, @Nullable String env, List<ControlKey> keys, int limit) {
        return listAlteringJobs(
                caller,
                env,
                environment -> keys.stream()
                        .flatMap(key -> controlRepository.findByKey(environment, key).stream())
                        .toList(),
                limit);
    }

    private List<LingeringControl> listAlteringJobs(
            Caller caller, @Nullable String env, Function<String, List<Control>> source, int limit) {
        return listControls(
                        environments.authorizeEnvironment(caller, Permission.READ_FLAGS, env),
                        source,
                        Duration.ZERO,
                        new Page.Request(null, limit))
                .items();
    }

    private LingeringPage listControls(
            String environment, Function<String, List<Control>> source, Duration olderThan, Page.Request request) {
        countBuffer.flush();
        Map<ControlKey, ControlCounterRepository.ControlCounters> countersByKey =
                transactionRunner.callInTransaction(() -> counterRepository.findByEnvironment(environment));
        List<Control> loadedControls = transactionRunner.callInTransaction(() -> source.apply(environment));
        Instant now = clock.instant();
        Page<Control> page = Page.paginate(
                loadedControls.stream()
                        .filter(control ->
                                olderThan.isZero() || !control.startedAt().isAfter(now.minus(olderThan)))
                        .filter(control -> control.state().altersJobs() || isRedundantFlag(control)),
                request,
                LingeringService::buildCursor);
        Map<Boolean, List<LingeringControl>> byAltersJobs = page.items().stream()
                .collect(Collectors.partitioningBy(
                        control -> control.state().altersJobs(),
                        Collectors.mapping(
                                control -> LingeringControl.of(control, countersByKey, now), Collectors.toList())));
        return new LingeringPage(
                environment,
                requireNonNull(byAltersJobs.get(true)),
                requireNonNull(byAltersJobs.get(false)),
                page.next());
    }

    /** Returns a sort key that orders controls that alter jobs first, and then by start time. */
    private static String buildCursor(Control control) {
        long sortableTime = 1_000_000_000_000_000L + control.startedAt().toEpochMilli();
        return (control.state().altersJobs() ? "a" : "b") + sortableTime + " "
                + control.key().kind().label() + " " + control.key().name();
    }

    /**
     * Returns whether {@code control} is a flag that has its default value and no expiry. An expiry could restore
     * another value.
     */
    private static boolean isRedundantFlag(Control control) {
        return control.state() instanceof FlagState state
                && state.flag().hasDefaultValue()
                && state.findDueTime() == null;
    }
}
