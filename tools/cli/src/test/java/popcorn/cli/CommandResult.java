package popcorn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;

/** How a command ended, and what it printed. */
public record CommandResult(int status, String out, String err) {
    public CommandResult succeeded() {
        assertThat(status).as(err).isZero();
        return this;
    }

    public JsonNode json() throws IOException {
        return new ObjectMapper().readTree(out);
    }
}
