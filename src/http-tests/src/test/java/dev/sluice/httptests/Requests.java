package dev.sluice.httptests;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.restassured.RestAssured;
import io.restassured.config.EncoderConfig;
import io.restassured.config.RedirectConfig;
import io.restassured.config.RestAssuredConfig;
import io.restassured.http.ContentType;
import io.restassured.specification.RequestSpecification;
import java.net.URI;

/** Creates requests to the shared application. They default to JSON, follow no redirect and do not encode the URL. */
public final class Requests {
    static final URI SERVER_URL = URI.create("http://127.0.0.1:" + StoresResource.PORT);

    private static final RestAssuredConfig CONFIG = RestAssuredConfig.config()
            .redirect(RedirectConfig.redirectConfig().followRedirects(false))
            .encoderConfig(EncoderConfig.encoderConfig()
                    .defaultContentCharset(UTF_8)
                    .appendDefaultContentCharsetToContentTypeIfUndefined(false));

    private Requests() {}

    public static RequestSpecification createAnonymousRequest() {
        return RestAssured.given()
                .config(CONFIG)
                .baseUri(SERVER_URL.toString())
                .port(SERVER_URL.getPort())
                .urlEncodingEnabled(false)
                .contentType(ContentType.JSON);
    }

    public static RequestSpecification withToken(String token) {
        return createAnonymousRequest().header("Authorization", "Bearer " + token);
    }

    public static RequestSpecification asAdmin() {
        return withToken(StoresResource.ADMIN_TOKEN);
    }
}
