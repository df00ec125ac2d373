package dev.sluice.acceptance.faults;

import static dev.sluice.testbed.Polling.await;

import dev.sluice.acceptance.faults.RunHistory.CommandRecord;
import dev.sluice.acceptance.faults.RunHistory.CommandType;
import dev.sluice.testbed.ApiResponse;
import dev.sluice.testbed.SluiceServer;
import java.util.Collection;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** Continuously sends random commands through each server, and specific ones when a fault needs them. */
final class CommandGenerator implements AutoCloseable {
    private static final List<CommandType> WEIGHTED_TYPES = List.of(
            CommandType.DEFER,
            CommandType.DEFER_TENANT,
            CommandType.DROP,
            CommandType.RESUME,
            CommandType.RESUME,
            CommandType.RESUME);

    private final List<SluiceServer> servers;
    private final Collection<CommandRecord> commands = new ConcurrentLinkedQueue<>();
    private final AtomicInteger commandCount = new AtomicInteger();
    private final ReadWriteLock lock = new ReentrantReadWriteLock(true);
    private final ScheduledExecutorService threads = Executors.newScheduledThreadPool(2);

    CommandGenerator(List<SluiceServer> servers) {
        this.servers = servers;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // sendRandomCommand never throws.
    void start(long seed) {
        for (int i = 0; i < servers.size(); i++) {
            SluiceServer server = servers.get(i);
            Random random = new Random(31 * seed + i + 1);
            threads.scheduleWithFixedDelay(
                    () -> sendRandomCommand(server, random), 0, 600 + 170L * i, TimeUnit.MILLISECONDS);
        }
    }

    /** Sends a command once, and records the result even if it fails. */
    CommandRecord sendCommand(SluiceServer server, CommandType type, String subject) {
        String reason = "order-" + commandCount.incrementAndGet();
        long sentAt = System.nanoTime();
        CommandRecord command;
        try {
            ApiResponse reply = server.asAdmin().sendCommand(type.command.formatted(subject) + " --reason " + reason);
            boolean changed =
                    reply.status() == 200 && reply.getData().get("changed").getAsBoolean();
            long changeId = changed ? reply.getData().get("changeId").getAsLong() : 0;
            command = new CommandRecord(
                    reason, type, subject, sentAt, System.nanoTime(), reply.status(), changeId, reply.body());
        } catch (IllegalStateException failure) {
            command = new CommandRecord(reason, type, subject, sentAt, System.nanoTime(), 0, 0, failure.toString());
        }
        commands.add(command);
        return command;
    }

    /** Sends a command through alternating servers until one acknowledges it. */
    CommandRecord sendUntilAcknowledged(CommandType type, String subject) {
        return await("the command is acknowledged")
                .until(
                        () -> sendCommand(servers.get(commandCount.get() % servers.size()), type, subject),
                        command -> command.status() == 200);
    }

    /** Runs {@code step} while no randomly generated command is in progress. */
    void runExclusively(Runnable step) {
        lock.writeLock().lock();
        try {
            step.run();
        } finally {
            lock.writeLock().unlock();
        }
    }

    List<CommandRecord> getCommands() {
        return List.copyOf(commands);
    }

    @Override
    public void close() {
        threads.shutdown();
        await("the last random command has completed").until(threads::isTerminated);
    }

    private void sendRandomCommand(SluiceServer server, Random random) {
        String worker = JobGenerator.WORKERS.get(random.nextInt(JobGenerator.WORKERS.size()));
        CommandType type = WEIGHTED_TYPES.get(random.nextInt(WEIGHTED_TYPES.size()));
        lock.readLock().lock();
        try {
            if (!worker.equals(JobGenerator.TIMED_WORKER)) {
                sendCommand(server, type, worker);
            } else if (type != CommandType.RESUME) {
                sendCommand(server, CommandType.TIMED_DROP, worker);
            }
        } finally {
            lock.readLock().unlock();
        }
    }
}
