package dev.sluice.acceptance.engines;

import static dev.sluice.acceptance.engines.EngineDriver.WorkerKind.TARGET;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.sdk.Admission;
import dev.sluice.sdk.Unique;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.quartz.ObjectAlreadyExistsException;

class QuartzInMemoryContractTest extends EngineContract {

    @Override
    EngineDriver createEngine() throws Exception {
        return QuartzEngine.createInMemory();
    }

    @Test
    void propagatesAnEnqueueExceptionAndReleasesTheUniqueKey() {
        Unique unique = Unique.untilFinished(createUniqueKey(), Duration.ofHours(1));
        engine.enqueue(TARGET, "taken", Map.of());
        startProducer();

        assertThatThrownBy(() -> engine.offer(TARGET, "taken", unique))
                .hasCauseInstanceOf(ObjectAlreadyExistsException.class);

        assertThat(engine.offer(TARGET, "free", unique)).isEqualTo(Admission.Answer.ACCEPT);
    }
}
