package dev.sluice.httptests;

import static dev.sluice.httptests.Requests.withToken;
import static dev.sluice.httptests.Responses.getJson;
import static dev.sluice.httptests.Responses.getText;
import static dev.sluice.httptests.Responses.requireSuccess;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import io.restassured.response.Response;
import io.restassured.specification.RequestSpecification;
import java.util.HashMap;
import java.util.Map;

/** Runs commands and requests job decisions with one token. */
public record CommandClient(String token) {
    private static final Gson GSON = new Gson();

    public RequestSpecification newRequest() {
        return withToken(token);
    }

    /** Returns the response to {@code command}, whatever its status. */
    public Response sendCommand(String command) {
        return newRequest().body(GSON.toJson(Map.of("text", command))).post("/api/v1/commands");
    }

    /** Returns the reply's text, and fails unless the status is 2xx. */
    public String runCommand(String command) {
        return getText(requireSuccess(sendCommand(command)));
    }

    /** Returns the reply's {@code data}, and fails unless the status is 2xx. */
    public JsonObject runForData(String command) {
        return getJson(requireSuccess(sendCommand(command))).getAsJsonObject("data");
    }

    public long runForChangeId(String command) {
        return runForData(command).get("changeId").getAsLong();
    }

    /** Returns the error's detail, and fails unless the status is 4xx. */
    public String runForError(String command) {
        Response response = sendCommand(command);
        assertThat(response.statusCode()).as(response::asString).isBetween(400, 499);
        return getText(response);
    }

    /** Runs {@code token create} with {@code arguments}, and returns the secret. */
    public String createToken(String arguments) {
        return runForData("token create " + arguments).get("token").getAsString();
    }

    /** Returns the server's decision for a job: run, defer or drop. {@code attributes} alternates names and values. */
    public String decideAction(String worker, String... attributes) {
        Map<String, String> attributesByName = new HashMap<>();
        for (int i = 0; i < attributes.length; i += 2) {
            attributesByName.put(attributes[i], attributes[i + 1]);
        }
        String job = GSON.toJson(Map.of("worker", worker, "id", "job-1", "attributes", attributesByName));
        return getJson(requireSuccess(newRequest().body(job).post("/sdk/v1/decide")))
                .get("action")
                .getAsString();
    }
}
