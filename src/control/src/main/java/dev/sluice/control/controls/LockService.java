package dev.sluice.control.controls;

import dev.sluice.control.auth.Actor;
import dev.sluice.control.auth.Caller;
import dev.sluice.control.auth.EnvironmentRegistry;
import dev.sluice.control.auth.Permission;
import dev.sluice.control.changes.ChangeRequest;
import dev.sluice.control.changes.ChangeResult;
import dev.sluice.control.changes.ChangeService;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.model.LockState;
import dev.sluice.control.rules.ControlRepository;
import dev.sluice.control.storage.TransactionRunner;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Sets, clears and shows an environment's lock. */
@Singleton
public class LockService {
    /**
     * The representation of the lock in commands and the API. The nullable fields are null unless {@code locked} is
     * true.
     */
    public record LockView(
            String environment,
            boolean locked,
            @Nullable String reason,
            @Nullable Actor owner,
            @Nullable Instant since,
            @Nullable Instant expiresAt) {}

    private final ChangeService changeService;
    private final ControlRepository controlRepository;
    private final EnvironmentRegistry environments;
    private final TransactionRunner transactionRunner;
    private final Clock clock;

    LockService(
            ChangeService changeService,
            ControlRepository controlRepository,
            EnvironmentRegistry environments,
            TransactionRunner transactionRunner,
            Clock clock) {
        this.changeService = changeService;
        this.controlRepository = controlRepository;
        this.environments = environments;
        this.transactionRunner = transactionRunner;
        this.clock = clock;
    }

    public ChangeResult setLock(ChangeRequest request) {
        return changeService.applyChange(request, "lock set", changeSet -> {
            if (request.reason() == null) {
                throw RequestRejectedException.invalid("A lock needs a reason, which is shown to whoever it stops.");
            }
            Instant until = changeSet.getExpiry();
            changeSet.putState(
                    LockState.KEY, new LockState(request.reason(), until == null ? null : until.toEpochMilli()));
        });
    }

    public ChangeResult clearLock(ChangeRequest request) {
        return changeService.applyChange(request, "lock clear", changeSet -> changeSet.putState(LockState.KEY, null));
    }

    public LockView getLock(Caller caller, @Nullable String env) {
        String environment = environments.authorizeEnvironment(caller, Permission.READ, env);
        return transactionRunner
                .callInTransaction(() -> controlRepository.findUnexpired(environment, LockState.KEY, clock.instant()))
                .map(lock -> new LockView(
                        environment,
                        true,
                        lock.reason(),
                        lock.owner(),
                        lock.startedAt(),
                        lock.state().findNextExpiry()))
                .orElseGet(() -> new LockView(environment, false, null, null, null, null));
    }
}
