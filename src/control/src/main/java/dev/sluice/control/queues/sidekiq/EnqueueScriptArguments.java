package dev.sluice.control.queues.sidekiq;

import dev.sluice.control.queues.store.JobBatch;
import dev.sluice.control.queues.store.JobLocation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Builds the keys and arguments with which {@code deliver.lua} adds jobs to queues and sorted sets. */
final class EnqueueScriptArguments {
    private final SidekiqAddress address;
    private final List<String> keys = new ArrayList<>();
    private final Map<String, Integer> keyIndexes = new HashMap<>();
    private final List<Object> arguments = new ArrayList<>();

    EnqueueScriptArguments(SidekiqAddress address) {
        this.address = address;
        keys.add(address.getKey("queues"));
    }

    /**
     * Adds each job of {@code batch}, after {@code transform}, to the batch's location. A queued job is appended to
     * {@code queue}.
     */
    EnqueueScriptArguments addBatch(JobBatch batch, String queue, UnaryOperator<byte[]> transform) {
        for (int i = 0; i < batch.size(); i++) {
            byte[] payload = transform.apply(batch.payloads().get(i));
            if (batch.location() == JobLocation.QUEUE) {
                addToQueue(queue, payload);
            } else {
                arguments.addAll(List.of(
                        getKeyIndex(address.getKey(batch.location(), queue)),
                        batch.scores().get(i),
                        payload));
            }
        }
        return this;
    }

    void addToQueue(String queue, byte[] payload) {
        arguments.addAll(List.of(-getKeyIndex(address.getKey(JobLocation.QUEUE, queue)), queue, payload));
    }

    /** Returns {@code first}, followed by the destination keys. */
    List<String> buildKeys(String first) {
        return Stream.concat(Stream.of(first), keys.stream()).toList();
    }

    /** Returns {@code first}, followed by the arguments of the jobs. */
    List<Object> buildArguments(Object... first) {
        return Stream.concat(Stream.of(first), arguments.stream()).toList();
    }

    private int getKeyIndex(String key) {
        return keyIndexes.computeIfAbsent(key, _ -> {
            keys.add(key);
            return keys.size() - 1;
        });
    }
}
