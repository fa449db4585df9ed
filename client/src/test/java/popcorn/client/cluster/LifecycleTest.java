package popcorn.client.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import popcorn.client.internal.store.Card;
import popcorn.client.internal.store.History;
import popcorn.core.details.Description;
import popcorn.core.schedule.Pace;

/** Random clicks, outages and restarts, after each of which the player has lost nothing and kept its word. */
class LifecycleTest {
    private static final int SEEDS = 24 * Integer.getInteger("popcorn.depth");
    private static final int STEPS = 50;
    private static final List<String> TITLES = List.of("5", "9", "14", "23");

    @TempDir
    Path folder;

    /** What the pages have shown, to be sure that the runs reach it. */
    private final Set<String> met = new TreeSet<>();

    @Test
    void nothingPartWatchedGoesUnaskedEveryPromiseIsKeptAndNoPlaceIsLost() throws Exception {
        for (int seed = 0; seed < SEEDS; seed++) {
            var random = new Random(new SplittableRandom(seed).nextLong());
            String run = "seed " + seed;
            SimulatedViewer.run(
                    folder,
                    Topology.DIRECT.withSlices(seed % 3 == 0 ? 36 : 6),
                    seed % 2 == 0 ? Pace.PLANNED : Pace.FASTEST,
                    -1,
                    seed,
                    viewer -> new Evening(viewer, random, run).spend());
        }
        assertThat(met)
                .contains("queued", "offered", "failure", "displaced", "KEPT", "UNTIL_WATCHED", "WATCHED", "REMOVED");
    }

    private final class Evening {
        private final SimulatedViewer viewer;
        private final Random random;
        private final List<String> story = new ArrayList<>();
        private final Map<String, Double> places = new HashMap<>();

        /** Titles whose downloads must be there. */
        private final Set<String> owed = new HashSet<>();

        /** Titles that the viewer has asked to see now, and that may take the screen until they have. */
        private final Set<String> asked = new HashSet<>();

        private JsonNode page;

        Evening(SimulatedViewer viewer, Random random, String run) {
            this.viewer = viewer;
            this.random = random;
            story.add(run);
            page = viewer.status();
        }

        private String at(String pointer) {
            return page.at(pointer).asText("");
        }

        private boolean isWatched(String title) {
            return places.getOrDefault(title, 0.0) >= 0.95 * secondsOf(title);
        }

        private static double secondsOf(String title) {
            return 200 + 10 * Integer.parseInt(title);
        }

        private static String keyOf(String title) {
            return new Card(title, Description.NONE, secondsOf(title)).key();
        }

        private Optional<JsonNode> downloadOf(String title) {
            return page.get("downloads")
                    .valueStream()
                    .filter(each -> each.at("/card/name").asText().equals(title))
                    .findFirst();
        }

        void spend() throws Exception {
            for (int step = 0; step < STEPS; step++) {
                act();
                check();
                for (int turns = random.nextInt(4); turns > 0; turns--) {
                    pass(List.of(0.02, 1.0, 20.0, 130.0).get(random.nextInt(4)));
                }
            }
            String queued = at("/queued/card/name");
            pass(200);
            pass(SimulatedViewer.PLAYS_OUT_SECONDS);
            pass(200);
            assertThat(at("/queued/card/name") + at("/job/viewing"))
                    .as("all ends: %s", story)
                    .isEmpty();
            assertThat(queued.isEmpty()
                            || at("/failure/card/name").equals(queued)
                            || downloadOf(queued).orElseThrow().get("fetched").asBoolean())
                    .as("what waited has come: %s", story)
                    .isTrue();
            assertThat(viewer.foldersOnDisk())
                    .as("what is not listed is not on disk: %s", story)
                    .isEqualTo(page.get("downloads").size());
        }

        private void pass(double seconds) throws InterruptedException {
            story.add(seconds + " s");
            viewer.pass(seconds);
            check();
        }

        private void act() throws Exception {
            String title = TITLES.get(random.nextInt(TITLES.size()));
            String id = downloadOf(title)
                    .map(download -> download.get("viewing").asText())
                    .orElse("");
            String showing = at("/showing/card/name");
            int action = random.nextInt(22);
            story.add("%d on %s".formatted(action, title));
            switch (action) {
                case 0, 1, 2, 3, 4 -> {
                    asked.add(title);
                    page = withoutQueued(title);
                    viewer.choose(title);
                    if (!id.isEmpty() && isWatched(title)) {
                        places.put(title, 0.0);
                    }
                }
                case 5, 6, 7, 8, 9 -> {
                    if (!showing.isEmpty()) {
                        places.put(
                                showing,
                                action < 8
                                        ? Math.floor(1 + 0.9 * secondsOf(showing) * random.nextDouble())
                                        : secondsOf(showing));
                        viewer.watchTo(places.get(showing));
                    }
                }
                case 10 -> {
                    asked.add(at("/queued/card/name"));
                    viewer.player.startQueued();
                }
                case 11 -> {
                    page = withoutQueued(at("/queued/card/name"));
                    viewer.player.unqueue();
                }
                case 12 -> viewer.player.stop();
                case 13 -> {
                    asked.add(at("/failure/card/name"));
                    viewer.player.retryFailure();
                }
                case 14 -> viewer.player.keep(id, true);
                case 15 -> {
                    letGo(title);
                    viewer.player.remove(id::equals);
                }
                case 16 -> {
                    asked.add(title);
                    viewer.player.undoRemoval(id);
                }
                case 17 -> {
                    boolean all = random.nextBoolean();
                    for (String each : all ? TITLES : List.of(title)) {
                        letGo(each);
                        if (downloadOf(each)
                                .filter(download ->
                                        download.get("fate").asText().equals("KEPT"))
                                .isPresent()) {
                            owed.add(each);
                        }
                        places.remove(each);
                    }
                    if (all) {
                        viewer.player.clearHistory();
                    } else {
                        viewer.player.forget(at("/catalog"), viewer.idOf(title));
                    }
                }
                case 18, 19 -> viewer.cluster.outage("d0-1", 0, random.nextBoolean() ? 5 : 60);
                default -> {
                    asked.add(at("/job/card/name"));
                    viewer.restartAfter(random.nextBoolean() ? 1 : 600);
                }
            }
        }

        /** The page without its promises of a title, from which the viewer releases it. */
        private JsonNode withoutQueued(String title) {
            ObjectNode rest = page.deepCopy();
            return at("/queued/card/name").equals(title) ? rest.putNull("queued") : rest;
        }

        private void letGo(String title) {
            owed.remove(title);
            page = withoutQueued(title);
            if (at("/showing/card/name").equals(title)) {
                ((ObjectNode) page).putNull("showing");
            }
        }

        private void check() {
            String shown = at("/showing/card/name");
            String queued = at("/queued/card/name");
            page = viewer.status();
            String showing = at("/showing/card/name");
            Stream.of("queued", "offered", "failure").filter(page::hasNonNull).forEach(met::add);
            met.addAll(page.findValuesAsText("fate"));

            if (!shown.isEmpty() && !showing.equals(shown) && places.getOrDefault(shown, 0.0) < secondsOf(shown)) {
                // One that had not played goes at once, though its successor is still starting, or has failed to.
                boolean givesWay = showing.isEmpty() && places.getOrDefault(shown, 0.0) == 0;
                String successor = page.hasNonNull("job") ? at("/job/card/name") : at("/failure/card/name");
                assertThat(asked)
                        .as("%s was taken off the screen: %s", shown, story)
                        .contains(givesWay && !successor.isEmpty() ? successor : showing);
            }
            if (!showing.equals(shown) && !showing.isEmpty()) {
                asked.remove(showing);
                if (isWatched(showing) && page.at("/showing/position").asDouble() == 0) {
                    places.put(showing, 0.0);
                }
            }
            if (page.hasNonNull("offered")) {
                assertThat(places.getOrDefault(showing, 0.0))
                        .as("it plays when this one ends: %s", story)
                        .isLessThan(secondsOf(showing));
            }
            // One that waits may not take the screen, unless the viewer asks again.
            asked.remove(at("/queued/card/name"));
            checkQueued(queued);
            checkDownloads(showing);
            for (String title : TITLES) {
                assertThat(viewer.player.lists().places().stream()
                                .filter(place -> place.key().equals(keyOf(title)))
                                .mapToDouble(History.Lists.Place::seconds)
                                .sum())
                        .as("the place in %s: %s", title, story)
                        .isEqualTo(places.getOrDefault(title, 0.0));
            }
        }

        /** A title that waited still does, has begun, has failed in plain sight, or has gone to the list for later. */
        private void checkQueued(String queued) {
            if (!queued.isEmpty()
                    && !List.of(at("/queued/card/name"), at("/job/card/name"), at("/failure/card/name"))
                            .contains(queued)
                    && downloadOf(queued).isEmpty()) {
                met.add("displaced");
                assertThat(at("/queued/displaced/name"))
                        .as("%s was dropped: %s", queued, story)
                        .isEqualTo(queued);
                assertThat(viewer.player.lists().later()).contains(keyOf(queued));
            }
        }

        private void checkDownloads(String showing) {
            for (String title : TITLES) {
                String fate = downloadOf(title)
                        .map(download -> download.get("fate").asText())
                        .orElse("none");
                if (isWatched(title) && !fate.equals("KEPT")) {
                    owed.remove(title);
                }
                assertThat(owed.contains(title) && List.of("none", "REMOVED").contains(fate))
                        .as("%s was deleted: %s", title, story)
                        .isFalse();
                if (fate.equals("KEPT") || (fate.equals("UNTIL_WATCHED") && places.getOrDefault(title, 0.0) > 0)) {
                    owed.add(title);
                }
                if (fate.equals("WATCHED")
                        && !downloadOf(title).orElseThrow().get("running").asBoolean()
                        && !page.hasNonNull("job")) {
                    assertThat(title)
                            .as("it goes when another plays: %s", story)
                            .isIn(showing, at("/offered/card/name"));
                }
            }
        }
    }
}
