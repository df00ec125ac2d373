package dev.sluice.sdk;

import dev.sluice.core.Action;
import dev.sluice.core.wire.Report;
import dev.sluice.sdk.internal.DualClock;
import dev.sluice.sdk.internal.FreshnessTracker;
import dev.sluice.sdk.internal.LimitClient;
import dev.sluice.sdk.internal.RejectedException;
import dev.sluice.sdk.internal.ReportBatcher;
import dev.sluice.sdk.internal.SdkLogger;
import dev.sluice.sdk.internal.ServerConnection;
import dev.sluice.sdk.internal.ServerEndpoint;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The settings of a {@link Sluice} client. Not thread-safe. */
public final class SluiceBuilder {
    private ServerEndpoint endpoint;
    private @Nullable String name;
    private Path cacheDirectory = Path.of(System.getProperty("user.home"), ".cache", "sluice");
    private Duration startupWait = Duration.ofSeconds(5);
    private Action whenUnknown = Action.DEFER;

    SluiceBuilder(String url, String token) {
        endpoint = ServerEndpoint.of(url, token);
    }

    /** Sets the environment. The default is the token's environment, or production if the token has none. */
    public SluiceBuilder environment(String environment) {
        endpoint = endpoint.withEnvironment(validateName("environment", environment));
        return this;
    }

    /** Sets the display name of this process. The default is {@code host:pid}. */
    public SluiceBuilder name(String name) {
        this.name = validateName("name", name);
        return this;
    }

    /**
     * Sets the directory of the disk cache, which is used after a restart during an outage. The default is {@code
     * ~/.cache/sluice}.
     */
    public SluiceBuilder cacheDirectory(Path directory) {
        cacheDirectory = Objects.requireNonNull(directory, "the cache directory is null");
        return this;
    }

    /** Sets how long {@link #connect} waits for the server. The default is 5 seconds. */
    public SluiceBuilder startupWait(Duration wait) {
        if (wait.isNegative()) {
            throw new IllegalArgumentException("startupWait must be zero or more, not " + wait + ".");
        }
        startupWait = wait;
        return this;
    }

    /**
     * Sets the action for jobs while neither the server nor the disk cache has provided rules. The default is {@link
     * Action#DEFER}; {@link Action#RUN} risks running held jobs.
     */
    public SluiceBuilder whenUnknown(Action action) {
        if (action != Action.RUN && action != Action.DEFER) {
            throw new IllegalArgumentException(
                    "whenUnknown takes RUN or DEFER, not " + action + ": only a drop flag can drop a job.");
        }
        whenUnknown = action;
        return this;
    }

    /**
     * Blocks until the server has confirmed the rules or {@link #startupWait} has elapsed. An unreachable server is not
     * an error: the client starts with its disk cache, or with no rules, and keeps retrying.
     *
     * @throws SluiceException if the server rejects the token or the environment, or the thread is interrupted
     */
    public Sluice connect() {
        FreshnessTracker freshnessTracker = new FreshnessTracker(DualClock.SYSTEM);
        LimitClient limitClient = new LimitClient(DualClock.SYSTEM);
        JobDecider decider = new JobDecider(whenUnknown, freshnessTracker, limitClient);
        String processName =
                name == null ? getHostName() + ":" + ProcessHandle.current().pid() : name;
        QueueCounterRegistry queueCounters = new QueueCounterRegistry();
        ReportBatcher reportBatcher = new ReportBatcher(processName, decider::drainCounts, queueCounters::drainCounts);
        QueueSubscriptions subscriptions = new QueueSubscriptions(queueCounters);
        ServerConnection connection = new ServerConnection(
                endpoint,
                cacheDirectory,
                freshnessTracker,
                rules -> {
                    decider.applyRules(rules);
                    subscriptions.applyRules(rules.getFlowRules());
                },
                reportBatcher,
                limitClient);
        try {
            if (!connection.awaitFirstResponse(startupWait)) {
                logColdStartWarning(Status.of(connection.getHealth()));
            }
            return new Sluice(
                    decider, queueCounters, subscriptions, () -> Status.of(connection.getHealth()), connection::close);
        } catch (RejectedException e) {
            connection.close();
            throw new SluiceException(e.getExplanation(), e);
        } catch (InterruptedException e) {
            connection.close();
            Thread.currentThread().interrupt();
            throw new SluiceException("Interrupted while waiting for the rules of " + endpoint + ".", e);
        }
    }

    private void logColdStartWarning(Status status) {
        String fallbackBehavior = status.revision() != null
                ? "the last known rules apply, and drop flags defer"
                : whenUnknown == Action.RUN ? "there are no rules and every job runs" : "every job is deferred";
        SdkLogger.logWarning("Sluice at " + endpoint + " confirmed no rules within " + startupWait.toMillis() + " ms ("
                + Objects.requireNonNullElse(status.problem(), "no response yet") + "). Until it does, "
                + fallbackBehavior
                + ".");
    }

    private static String validateName(String setting, @Nullable String value) {
        if (value == null || value.isBlank() || value.strip().length() > Report.MAX_NAME_LENGTH) {
            throw new IllegalArgumentException(
                    "The " + setting + " must have from 1 to " + Report.MAX_NAME_LENGTH + " characters.");
        }
        return value.strip();
    }

    private static String getHostName() {
        try {
            return InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException _) {
            return "unknown-host";
        }
    }
}
