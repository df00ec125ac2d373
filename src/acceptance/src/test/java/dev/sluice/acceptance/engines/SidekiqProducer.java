package dev.sluice.acceptance.engines;

import static dev.sluice.testbed.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.sluice.sdk.Admission;
import dev.sluice.testbed.ChildProcess;
import redis.clients.jedis.Jedis;

/** A Ruby process that runs {@code sidekiq/producer.rb}. */
record SidekiqProducer(ChildProcess process, Jedis redis, String name) {

    /** Evaluates {@code ruby}, and returns an object with its {@code value} or the {@code error} that it raised. */
    JsonObject tryEvaluate(String ruby) {
        redis.rpush(name + ":lines", ruby);
        await("the producer responds").until(() -> redis.exists(name + ":answers") || !process.isAlive());
        assertThat(process.isAlive()).as(process.getLog()).isTrue();
        return JsonParser.parseString(redis.lpop(name + ":answers")).getAsJsonObject();
    }

    JsonElement evaluate(String ruby) {
        return extractValue(tryEvaluate(ruby));
    }

    private static JsonElement extractValue(JsonObject outcome) {
        assertThat(outcome.keySet()).as(outcome.toString()).containsExactly("value");
        return outcome.get("value");
    }

    /** Connects the producer as its first enqueue would, and blocks until it has the rules. */
    SidekiqProducer awaitConnected() {
        await("the producer has the rules")
                .until(() -> evaluate("Sluice::Sidekiq.admissions && Sluice::Sidekiq.healthy?")
                        .getAsBoolean());
        return this;
    }

    Admission.Answer offer(String ruby) {
        JsonObject outcome = tryEvaluate(ruby);
        if (outcome.has("delaySeconds")) {
            return Admission.Answer.SLOW_DOWN;
        }
        return extractValue(outcome).isJsonNull() ? Admission.Answer.DUPLICATE : Admission.Answer.ACCEPT;
    }

    /** Evaluates {@code ruby}, and returns whether the result is a job id. */
    boolean tryEnqueue(String ruby) {
        return !evaluate(ruby).isJsonNull();
    }
}
