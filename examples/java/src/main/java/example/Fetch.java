package example;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import popcorn.client.Delivery;
import popcorn.client.Login;
import popcorn.client.PopcornClient;
import popcorn.client.PopcornException;
import popcorn.client.Title;

/** Signs in with a link, and saves one title. */
public final class Fetch {
    private Fetch() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        if (arguments.length != 3) {
            System.err.println("Usage: java -jar fetch.jar LINK TITLE FILE");
            System.exit(2);
        }
        try {
            System.exit(fetch(signIn(arguments[0]), arguments[1], Path.of(arguments[2])) ? 0 : 1);
        } catch (PopcornException e) {
            System.err.println("error: " + e.getMessage() + " " + advice(e));
            System.exit(1);
        }
    }

    private static Path signIn(String link) throws IOException, InterruptedException {
        Path config = Path.of("client.json");
        if (!Files.exists(config)) {
            Optional<String> name = Login.withLink(link, config, url -> System.out.println("Sign in at " + url));
            System.out.println(name.isPresent() ? "Signed in as " + name.get() + "." : "The link signs nobody in.");
        }
        return config;
    }

    private static boolean fetch(Path config, String name, Path file) throws IOException, InterruptedException {
        try (PopcornClient client = PopcornClient.connect(config)) {
            client.fetchDetails();
            Optional<Title> found = client.find(name);
            if (found.isEmpty()) {
                System.err.println("error: no single title has that name.");
                return false;
            }
            Title title = found.get();
            System.out.printf("%s hides among %d titles.%n", title.displayName(), title.anonymity());
            title.synopsis().ifPresent(System.out::println);
            save(client, title, file);
            return true;
        }
    }

    private static void save(PopcornClient client, Title title, Path file) throws IOException, InterruptedException {
        Delivery delivery = client.download(title, file, new PopcornClient.Progress() {
            @Override
            public void update(int chunks, int ofChunks) {
                System.out.printf("%d of %d chunks%n", chunks, ofChunks);
            }

            @Override
            public void waiting(String why) {
                System.out.println(why);
            }
        });
        System.out.println(delivery.verified() ? "Verified and saved." : "Saved, but this library has no hashes.");
    }

    private static String advice(PopcornException e) {
        return switch (e.reason()) {
            case REFUSED -> "Try again " + e.retryAfter().map(wait -> "in " + wait.toSeconds() + " s.").orElse("later.");
            case UNAVAILABLE -> "Check your network. It is safe to try again.";
            case DENIED -> "Delete client.json, and sign in again with a new link.";
            case ANONYMITY -> "Nothing was sent. Call acceptSmallClasses() only if the viewer insists.";
            case VERIFICATION -> "Do not try again at once: the service could see who comes back.";
            case SETUP -> "Nothing about the title was sent.";
            case CANCELLED -> "Servers saw when it stopped.";
            default -> ""; // A later release may add reasons.
        };
    }
}
