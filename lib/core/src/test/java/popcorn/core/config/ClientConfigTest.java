package popcorn.core.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import popcorn.base.BadInputException;
import popcorn.base.io.Json;
import popcorn.core.crypto.SigningKey;

class ClientConfigTest {
    private static final String KEY = SigningKey.fresh().verifyingKey().base64();

    private static ClientConfig.EndpointFile operator(String name, String address, Integer tolerance) {
        return new ClientConfig.EndpointFile(
                1,
                KEY,
                new ClientConfig.Endpoints(name, Map.of(name + "-1", URI.create(address)), null, null),
                tolerance,
                null,
                false,
                null);
    }

    private static List<ClientConfig.EndpointFile> stating(Integer... tolerances) {
        return IntStream.range(0, tolerances.length)
                .mapToObj(i -> operator("d" + i, "http://127.0.0.1:" + (1000 + i), tolerances[i]))
                .toList();
    }

    @Test
    void joiningPinsTheHighestToleranceThatAnyOperatorStates() {
        ClientConfig joined = ClientConfig.join(stating(1, 2, null), null, 50);
        assertThat(ClientConfig.parse(Json.write(joined).getBytes(UTF_8), "x"))
                .extracting(ClientConfig::pir, ClientConfig::collusionTolerance, ClientConfig::minAnonymity)
                .containsExactly("xor", 2, 50);
        assertThat(ClientConfig.join(stating(1, 2, null), 1, null).collusionTolerance())
                .isEqualTo(1);
        assertThat(ClientConfig.join(stating(null, null), null, null).collusionTolerance())
                .isEqualTo(1);
        assertThat(ClientConfig.join(stating(null, null, null), null, null).collusionTolerance())
                .isNull();
    }

    @Test
    void aPinThatNoManifestCouldMeetIsRefused() {
        assertThatThrownBy(() -> ClientConfig.join(stating(1, 1), 2, null)).hasMessageContaining("from 1 to 1, not 2");
        assertThatThrownBy(() -> ClientConfig.join(stating(1, 1), null, 0)).hasMessageContaining("min_anonymity");
    }

    @ParameterizedTest
    @CsvSource({
        "b,http://localhost:80,would learn what you watch",
        "b,http://films.invalid,needs https",
        "b,https://films.invalid,the certificate of b's authority",
        "b,file:///etc/passwd,not an http or https address",
        "a,http://localhost:81,listed twice"
    })
    void noShareGoesWhereAnotherDomainCouldReadIt(String name, String address, String fault) {
        assertThatThrownBy(() -> ClientConfig.join(
                        List.of(operator("a", "http://localhost", 1), operator(name, address, 1)), null, null))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(fault);
    }
}
