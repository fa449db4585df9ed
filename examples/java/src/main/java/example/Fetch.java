package example;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import popcorn.client.Delivery;
import popcorn.client.Login;
import popcorn.client.PopcornClient;
import popcorn.client.PopcornException;
import popcorn.client.Title;

/** Signs in with a link, or saves one title. */
public final class Fetch {
    private static final Path CONFIG = Path.of("client.json");

    private Fetch() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        try {
            switch (arguments.length) {
                case 1 -> signIn(arguments[0]);
                case 2 -> System.exit(fetch(arguments[0], Path.of(arguments[1])) ? 0 : 1);
                default -> {
                    System.err.println("Usage: java -jar fetch.jar LINK, and then java -jar fetch.jar TITLE FILE");
                    System.exit(2);
                }
            }
        } catch (PopcornException e) {
            System.err.println("error: " + e.getMessage() + " " + advice(e));
            System.exit(1);
        }
    }

    private static void signIn(String link) throws IOException, InterruptedException {
        Optional<String> name = Login.withLink(link, CONFIG, url -> System.out.println("Sign in at " + url));
        System.out.println(name.isPresent() ? "Signed in as " + name.get() + "." : "The link signs nobody in.");
    }

    private static boolean fetch(String name, Path file) throws IOException, InterruptedException {
        try (PopcornClient client = PopcornClient.connect(CONFIG)) {
            client.fetchDetails();
            List<Title> found = client.findAll(name);
            if (found.size() != 1) {
                System.err.printf("error: %d titles have that name.%n", found.size());
                found.forEach(each -> System.err.printf("  #%d %s%n", each.id(), each.name()));
                return false;
            }
            Title title = found.getFirst();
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
            case DENIED -> "Trying again will not help.";
            case ANONYMITY -> "Nothing was sent. Call acceptSmallClasses() only if the viewer insists.";
            case VERIFICATION -> "Do not try again at once: the service could see who comes back.";
            case SETUP -> "Nothing about the title was sent.";
            case CANCELLED -> "Servers saw when it stopped.";
            default -> ""; // A later release may add reasons.
        };
    }
}
