package dev.sluice.server.http;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.control.storage.RecordComponentNaming;
import io.quarkus.jackson.ObjectMapperCustomizer;
import jakarta.inject.Singleton;

/** Applies {@link RecordComponentNaming} to the mapper that writes HTTP responses. */
@Singleton
class RestMapperCustomizer implements ObjectMapperCustomizer {
    @Override
    public void customize(ObjectMapper mapper) {
        mapper.setAccessorNaming(new RecordComponentNaming());
    }
}
