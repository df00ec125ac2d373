package dev.sluice.chatops.slack;

import com.slack.api.bolt.socket_mode.SocketModeApp;
import com.slack.api.socket_mode.SocketModeClient;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.scheduler.Scheduled;
import io.quarkus.scheduler.Scheduled.ConcurrentExecution;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.io.IOException;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Maintains a Socket Mode connection, for a server that Slack cannot reach. Bolt's automatic reconnect is disabled,
 * because it stops permanently after the first error response to a reconnect.
 */
@Singleton
class SocketModeConnector {
    private static final Logger LOG = Logger.getLogger(SocketModeConnector.class);

    /**
     * The first reconnect delay. It exceeds the duration of a handshake, so that a pending handshake is not treated as
     * a lost connection.
     */
    private static final int INITIAL_BACKOFF_SECONDS = 3;

    private static final int MAX_BACKOFF_SECONDS = 30;

    private final SlackSettings settings;
    private final SlackApp app;

    // Guarded by this.
    private @Nullable SocketModeApp connection;
    private int disconnectedSeconds;
    private int nextAttemptSecond;
    private int backoffSeconds = INITIAL_BACKOFF_SECONDS;

    SocketModeConnector(SlackSettings settings, SlackApp app) {
        this.settings = settings;
        this.app = app;
    }

    @Scheduled(every = "1s", concurrentExecution = ConcurrentExecution.SKIP)
    synchronized void checkConnection() {
        String token = settings.appToken();
        if (token == null) {
            return;
        }
        SocketModeClient client = connection == null ? null : connection.getClient();
        if (client != null && client.verifyConnection()) {
            if (disconnectedSeconds > 0) {
                LOG.info("Socket Mode is connected");
            }
            disconnectedSeconds = 0;
            nextAttemptSecond = 1;
            backoffSeconds = INITIAL_BACKOFF_SECONDS;
        } else if (disconnectedSeconds++ >= nextAttemptSecond) {
            nextAttemptSecond = disconnectedSeconds + backoffSeconds;
            backoffSeconds = Math.min(2 * backoffSeconds, MAX_BACKOFF_SECONDS);
            openConnection(token, client);
        }
    }

    synchronized void closeConnection(@Observes ShutdownEvent event) throws IOException {
        if (connection != null && connection.getClient() != null) {
            connection.getClient().close();
        }
    }

    private void openConnection(String token, @Nullable SocketModeClient client) {
        try {
            if (client != null) {
                client.connectToNewEndpoint();
                return;
            }
            if (connection == null) {
                connection = new SocketModeApp(
                        token,
                        app.getBoltApp(),
                        SocketModeClient.Backend.JavaWebSocket,
                        SlackApp.MAX_CONCURRENT_COMMANDS);
            }
            // Bolt suppresses the exception if it cannot obtain a Socket Mode URL, so request a URL first to detect the
            // failure.
            app.getBoltApp().slack().issueSocketModeUrl(token);
            connection.startAsync();
        } catch (Exception failure) {
            LOG.warnf("Socket Mode cannot connect, and will try again: %s", failure.getMessage());
        } finally {
            if (connection != null && connection.getClient() != null) {
                connection.getClient().setAutoReconnectEnabled(false);
            }
        }
    }
}
