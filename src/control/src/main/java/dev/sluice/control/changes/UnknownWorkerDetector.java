package dev.sluice.control.changes;

import com.google.common.cache.CacheBuilder;
import dev.sluice.control.common.NameSuggester;
import dev.sluice.control.common.ServiceException;
import dev.sluice.control.fleet.KnownWorkerRepository;
import dev.sluice.control.fleet.WorkerCountBuffer;
import dev.sluice.control.model.ControlEdit;
import dev.sluice.control.model.ControlKey;
import dev.sluice.control.storage.TransactionRunner;
import dev.sluice.core.FlagKind;
import dev.sluice.core.FlagName;
import jakarta.inject.Singleton;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jboss.logging.Logger;

/**
 * Warns about a control whose name matches no known worker. The change is not rejected, because the worker may be new
 * or may fail before it reports.
 */
@Singleton
public class UnknownWorkerDetector {
    private static final Logger LOG = Logger.getLogger(UnknownWorkerDetector.class);

    /** Caches the (environment, worker) pairs whose worker is known to exist. */
    private final Set<List<String>> knownWorkerCache = Collections.newSetFromMap(CacheBuilder.newBuilder()
            .maximumSize(1_000)
            .<List<String>, Boolean>build()
            .asMap());

    private final KnownWorkerRepository knownWorkers;
    private final WorkerCountBuffer countBuffer;
    private final TransactionRunner transactionRunner;

    UnknownWorkerDetector(
            KnownWorkerRepository knownWorkers, WorkerCountBuffer countBuffer, TransactionRunner transactionRunner) {
        this.knownWorkers = knownWorkers;
        this.countBuffer = countBuffer;
        this.transactionRunner = transactionRunner;
    }

    public List<String> findWarnings(String environment, List<ControlEdit> edits) {
        // Deleting an existing control cannot involve a misspelled name.
        if (edits.stream().anyMatch(edit -> edit.before() != null && edit.after() == null)) {
            return List.of();
        }
        try {
            return edits.stream()
                    .flatMap(edit -> toFlagName(edit.key()).stream())
                    .limit(1)
                    .flatMap(name -> findWarning(environment, name).stream())
                    .toList();
        } catch (ServiceException exception) {
            LOG.debug("The change is committed, but the lookup of unknown worker names failed", exception);
            return List.of();
        }
    }

    /** Returns the flag that {@code key} names, or the run flag of the worker that it names. */
    private static Optional<FlagName> toFlagName(ControlKey key) {
        return switch (key.kind().getNameType()) {
            case FLAG -> Optional.of(FlagName.of(key.name()));
            case WORKER -> Optional.of(new FlagName(FlagKind.RUN, key.name()));
            case QUEUE, SELECTOR, CONSTANT -> Optional.empty();
        };
    }

    private Optional<String> findWarning(String environment, FlagName name) {
        if (!name.controlsJobs()) {
            return NameSuggester.suggestJobFlag(name.subject())
                    .or(() -> Optional.of(new FlagName(FlagKind.RUN, name.subject()))
                            .filter(run -> isKnown(environment, run.subject())))
                    .map(suggestion -> "Warning: %s is a plain flag and controls no jobs. Did you mean %s?"
                            .formatted(name, suggestion));
        }
        if (isKnown(environment, name.subject())) {
            return Optional.empty();
        }
        countBuffer.flush();
        return Optional.of("Warning: no process in %s has reported a worker named %s.%s"
                .formatted(
                        environment,
                        name.subject(),
                        NameSuggester.suggestWorker(
                                        name.subject(),
                                        transactionRunner.callInTransaction(() -> knownWorkers.listNames(environment)))
                                .map(suggestion -> " The nearest known name is " + suggestion + ".")
                                .orElse("")));
    }

    private boolean isKnown(String environment, String worker) {
        List<String> key = List.of(environment, worker);
        boolean known = knownWorkerCache.contains(key)
                || countBuffer.hasPending(environment, worker)
                || transactionRunner
                        .callInTransaction(() -> knownWorkers.findOutcomes(environment, worker))
                        .isPresent();
        if (known) {
            knownWorkerCache.add(key);
        }
        return known;
    }
}
