package dev.sluice.chatops.slack;

import static java.util.Objects.requireNonNullElse;

import com.slack.api.Slack;
import com.slack.api.SlackConfig;
import com.slack.api.app_backend.interactive_components.payload.BlockActionPayload;
import com.slack.api.app_backend.slash_commands.payload.SlashCommandPayload;
import com.slack.api.bolt.App;
import com.slack.api.bolt.AppConfig;
import com.slack.api.bolt.response.Response;
import dev.sluice.chatops.replies.ProgressReporter;
import dev.sluice.chatops.replies.Reply;
import dev.sluice.control.auth.Caller;
import dev.sluice.control.queues.store.ProgressListener;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The Bolt app. Its slash command and click handlers serve both HTTP and Socket Mode, and acknowledge each request
 * within Slack's 3 s timeout.
 */
@Singleton
class SlackApp {
    static final int MAX_CONCURRENT_COMMANDS = 64;

    /** The maximum wait before a command is acknowledged. Reserves 1 s of Slack's 3 s timeout for network latency. */
    private static final Duration ACK_TIMEOUT = Duration.ofSeconds(2);

    private static final Pattern ANY = Pattern.compile(".*");
    private static final Reply WORKING = Reply.ofText("Still working on it. The result follows here.");
    private static final Reply BUSY = Reply.ofText(
            "Sluice is busy with " + MAX_CONCURRENT_COMMANDS + " other commands, and did not run this one. Try again.");

    private final ExecutorService executor = new ThreadPoolExecutor(
            0,
            MAX_CONCURRENT_COMMANDS,
            1,
            TimeUnit.MINUTES,
            new SynchronousQueue<>(),
            Thread.ofPlatform().name("sluice-slack-", 0).daemon().factory());
    private final SlackCommandHandler commandHandler;
    private final SlackOutboxSender outboxSender;
    private final App boltApp;

    SlackApp(SlackSettings settings, SlackCommandHandler commandHandler, SlackOutboxSender outboxSender) {
        this.commandHandler = commandHandler;
        this.outboxSender = outboxSender;
        SlackConfig client = new SlackConfig();
        client.setStatsEnabled(false);
        client.setMethodsEndpointUrlPrefix(settings.apiUrl().toString());
        AppConfig config = AppConfig.builder()
                .slack(Slack.getInstance(client))
                .appInitializersEnabled(false)
                .threadPoolSize(1)
                .build();
        // The middleware list is empty: Bolt's default middleware calls auth.test, and would reject commands while
        // Slack's Web API is unavailable.
        boltApp = new App(config, List.of());
        boltApp.command(
                ANY,
                (request, _) -> Response.json(
                        200, handleSlashCommand(request.getPayload()).toResponseJson()));
        boltApp.blockAction(ANY, (request, context) -> {
            handleClick(request.getPayload());
            return context.ack();
        });
    }

    App getBoltApp() {
        return boltApp;
    }

    private SlackMessage handleSlashCommand(SlashCommandPayload command) {
        Caller caller = commandHandler.createCaller(
                command.getUserId(), command.getUserName(), requireNonNullElse(command.getChannelId(), ""));
        SlackMessage working = commandHandler.createMessage(WORKING);
        CompletableFuture<SlackMessage> acknowledgement = new CompletableFuture<SlackMessage>()
                .completeOnTimeout(working, ACK_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
        try {
            executor.execute(() -> {
                SlackMessage response = commandHandler.handleSlashCommand(
                        caller,
                        command.getCommand(),
                        requireNonNullElse(command.getText(), ""),
                        createProgressReporter(command.getResponseUrl()));
                if (!acknowledgement.complete(response)) {
                    outboxSender.sendResponse(command.getResponseUrl(), response);
                }
            });
        } catch (RejectedExecutionException _) {
            return commandHandler.createMessage(BUSY);
        }
        return acknowledgement.join();
    }

    /**
     * Returns a listener that reports progress at most three times, because a response_url accepts five messages,
     * including the final response.
     */
    private ProgressListener createProgressReporter(@Nullable String responseUrl) {
        return new ProgressReporter(
                Stream.of(3, 15, 60).map(Duration::ofSeconds),
                line -> outboxSender.sendBestEffort(responseUrl, commandHandler.createMessage(Reply.ofText(line))));
    }

    /**
     * Runs the command of {@code click} and sends the response to its response_url, because Slack ignores the body of a
     * click's acknowledgement.
     */
    private void handleClick(BlockActionPayload click) {
        BlockActionPayload.Action action = click.getActions().getFirst();
        Caller caller = commandHandler.createCaller(
                click.getUser().getId(), click.getUser().getUsername(), null);
        Runnable task = () -> outboxSender.sendResponse(
                click.getResponseUrl(),
                commandHandler.handleClick(
                        caller,
                        action.getActionId(),
                        requireNonNullElse(action.getValue(), ""),
                        createProgressReporter(click.getResponseUrl())));
        try {
            executor.execute(task);
        } catch (RejectedExecutionException _) {
            outboxSender.sendBestEffort(click.getResponseUrl(), commandHandler.createMessage(BUSY));
        }
    }
}
