package popcorn.system;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMethod;
import com.tngtech.archunit.core.domain.JavaMethodCall;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import popcorn.cli.Cli;
import popcorn.core.layout.PirKind;
import popcorn.core.scheme.Access;
import popcorn.core.scheme.DeliveryScheme;

/** The boundaries and seams of docs/design/code.md. Maven alone would allow any use of a transitive dependency. */
class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(location -> !location.contains("/test-classes/") && !location.contains("-tests.jar"))
            .importPackages("popcorn");

    /** Where each layer switches on the delivery scheme. */
    private static final Set<String> SCHEME_SWITCHES = Set.of(
            "AnonymityLevels",
            "Arrangement",
            "ClassSizes",
            "DeliveryScheme",
            "Demand",
            "Download",
            "Downloader",
            "KeyGeneration",
            "ManifestRules",
            "OneDomainReport",
            "PackedContent",
            "PeerChecker",
            "PlanReport",
            "PlanRules",
            "Planner",
            "PlaybackEvaluator",
            "ReplyPath",
            "ScanLoad",
            "SpareChoice",
            "Target",
            "Vouching");

    private static String moduleOf(JavaClass type) {
        return type.getPackageName().replaceFirst("^popcorn\\.(\\w+).*", "$1");
    }

    private static String fileOf(JavaClass type) {
        return type.getName().replaceFirst(".*\\.([^$]*).*", "$1");
    }

    private static Stream<JavaAccess<?>> accesses() {
        return CLASSES.stream().flatMap(type -> type.getAccessesFromSelf().stream());
    }

    private static Map<Path, String> sources() throws IOException {
        var sources = new TreeMap<Path, String>();
        for (String folder : List.of("client", "engine", "peers", "keyserver", "planner", "sim", "lib", "tools")) {
            try (Stream<Path> tree = Files.find(
                    Cli.ROOT.resolve(folder),
                    12,
                    (path, attributes) -> path.toString().matches(".*/src/main/java/.*\\.java"))) {
                for (Path file : tree.toList()) {
                    sources.put(file, Files.readString(file));
                }
            }
        }
        return sources;
    }

    private static String nameOf(Path source) {
        return source.getFileName().toString().replace(".java", "");
    }

    @ParameterizedTest
    @CsvSource({
        "base,''",
        "mp4,''",
        "pir,''",
        "core,base pir",
        "plan,base core pir mp4",
        "server,base core pir",
        "sim,base core pir plan",
        "packager,base core pir mp4 plan",
        "planner,base core pir mp4 plan sim",
        "engine,base core pir server",
        "peers,base core pir server engine",
        "keyserver,base core pir server",
        "client,base core pir mp4"
    })
    void aModuleUsesOnlyThoseBelowIt(String module, String allowed) {
        Set<String> used = CLASSES.stream()
                .filter(type -> moduleOf(type).equals(module))
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                .map(dependency -> dependency.getTargetClass().getBaseComponentType())
                .filter(type -> type.getPackageName().startsWith("popcorn."))
                .map(ArchitectureTest::moduleOf)
                .collect(Collectors.toSet());
        assertThat(used).contains(module).isSubsetOf((module + " " + allowed).split(" ", -1));
    }

    @Test
    void noTwoSourceFilesHaveOneName() throws IOException {
        assertThat(sources().keySet().stream()
                        .map(ArchitectureTest::nameOf)
                        .filter(name -> !name.equals("package-info")))
                .doesNotHaveDuplicates();
    }

    @Test
    void noPackagesDependOnEachOther() {
        slices().matching("popcorn.(**)").should().beFreeOfCycles().check(CLASSES);
    }

    @ParameterizedTest
    @CsvSource({
        "jdk.incubator.vector..,popcorn.engine.kernel popcorn.pir.ring popcorn.pir.simd",
                "com.sun.jna..,popcorn.pir.seal popcorn.pir.simd",
        "io.vertx.ext.web..,popcorn.server.vertx",
                "java.net.http..,popcorn.client.internal.transport popcorn.server.http"
    })
    void aLibraryThatASeamHidesHasOneHome(String library, String home) {
        noClasses()
                .that()
                .resideOutsideOfPackages(home.split(" ", -1))
                .should()
                .dependOnClassesThat()
                .resideInAPackage(library)
                .check(CLASSES);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "popcorn.pir..;java\\.net\\..*|java\\.nio\\.(file|channels)\\..*|java\\.io\\.(RandomAccess)?File.*",
                "popcorn.core..;java\\.net\\.(?!URI|Socket$|Inet4?Address|UnknownHost).*",
                // The wall. The fetching side cannot name a title or a check, and the decoding side cannot reach a
                // connection.
                "popcorn.client.internal.fetch..;popcorn\\.client\\.(?!internal\\.(fetch|transport|wall|ClientFailure)).*|.*(Listing|ChunkCipher|ContentKey|Retrieval|Voprf.*)",
                "popcorn.client.internal.transport..;popcorn\\.client\\.(?!internal\\.(transport|ClientFailure)).*|popcorn\\.core\\.manifest.*",
                "popcorn.client.internal.wall..;popcorn\\.client\\.(?!internal\\.wall).*|popcorn\\.core\\.manifest.*",
                "popcorn.client.internal.decode..;popcorn\\.client\\.(?!internal\\.(decode|wall|ClientFailure)).*|java\\.net\\..*"
            })
    void aPackageKeepsAwayFrom(String packages, String forbidden) {
        noClasses()
                .that()
                .resideInAPackage(packages)
                .should()
                .dependOnClassesThat()
                .haveNameMatching(forbidden)
                .check(CLASSES);
    }

    /** The planner is a pipeline. A stage knows those before it, and none knows the class that runs them. */
    @Test
    void noStageOfThePlannerCallsALaterOne() {
        List<String> stages =
                List.of("spec", "shape", "demand", "fleet", "model", "choice", "Planner", "analysis", "report");
        for (int stage = 0; stage < stages.size() - 1; stage++) {
            noClasses()
                    .that()
                    .haveNameMatching("popcorn\\.planner\\.%s\\b.*".formatted(stages.get(stage)))
                    .should()
                    .dependOnClassesThat()
                    .haveNameMatching("popcorn\\.planner\\.(%s)\\b.*"
                            .formatted(String.join("|", stages.subList(stage + 1, stages.size()))))
                    .check(CLASSES);
        }
    }

    @Test
    void nothingFlowsBackThroughTheWall() {
        assertThat(accesses()
                        .filter(use -> use.getOriginOwner().getPackageName().endsWith(".internal.fetch"))
                        .map(use -> use.getTargetOwner().getSimpleName() + "." + use.getName()))
                .contains("Queries.shares", "Spool.write")
                .noneMatch(
                        name -> name.matches(
                                "(Manifest|PackedCollection)\\.(titles.*|maxParts|listedObjects)|Inbox\\..*|Spool\\.(read|requireWritten)"));
    }

    /** What the simulated cluster and the simulator run. */
    @Test
    void codeBehindTheClockTakesNoTimeOrThreadOfItsOwn() {
        assertThat(accesses()
                        .filter(use -> use.getOriginOwner()
                                .getName()
                                .matches(
                                        "popcorn\\.(core\\.schedule|sim|engine\\.(role|session)|keyserver\\.KeyService|server\\.generations\\.GenerationRegistry"
                                                + "|client\\.internal\\.(?!transport\\.HttpTransport)).*"))
                        .filter(
                                use -> use.getTarget()
                                        .getFullName()
                                        .matches(
                                                "java\\.lang\\.System\\.(nanoTime|currentTimeMillis).*|java\\.time\\.\\w+\\.now.*"
                                                        + "|java\\.lang\\.Thread\\.(sleep|of|start|<init>).*|java\\.util\\.concurrent\\.Executors.*"))
                        .map(JavaAccess::getDescription))
                .isEmpty();
    }

    /** Adds a scheme, and compiles every file that names one. Each switch must then fail, and each must be on the list. */
    @Test
    void aNewDeliverySchemeIsACompileErrorInEachSwitch(@TempDir Path folder) throws IOException {
        var files = new ArrayList<Path>();
        var switches = new ArrayList<String>();
        for (Map.Entry<Path, String> source : sources().entrySet()) {
            String text = source.getValue();
            Pattern.compile("case (DeliveryScheme\\.)?Blocks ")
                    .matcher(text)
                    .results()
                    .forEach(label -> switches.add(nameOf(source.getKey())));
            if (nameOf(source.getKey()).equals("DeliveryScheme")) {
                text = text.replaceFirst("}\\s*$", "non-sealed interface Further extends DeliveryScheme {} }");
            }
            if (switches.contains(nameOf(source.getKey()))) {
                files.add(Files.writeString(folder.resolve(source.getKey().getFileName()), text));
            }
        }
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        var problems = new DiagnosticCollector<JavaFileObject>();
        try (StandardJavaFileManager manager = compiler.getStandardFileManager(null, null, UTF_8)) {
            compiler.getTask(
                            null,
                            manager,
                            problems,
                            List.of("-proc:none", "--should-stop=ifError=FLOW", "-d", folder.toString()),
                            null,
                            manager.getJavaFileObjectsFromPaths(files))
                    .call();
        }
        assertThat(problems.getDiagnostics())
                .filteredOn(problem -> problem.getKind() == Diagnostic.Kind.ERROR)
                .allMatch(problem -> problem.getCode().contains("not.exhaustive"))
                .extracting(problem -> nameOf(Path.of(problem.getSource().getName())))
                .containsExactlyInAnyOrderElementsOf(switches)
                .hasSameElementsAs(SCHEME_SWITCHES);
    }

    /** A switch is the only test that the compiler would ask to be completed. */
    @Test
    void noSchemeRoleOrAccessIsTestedOutsideASwitch() throws IOException {
        Pattern test = Pattern.compile(
                "(?=DeliveryScheme|Access|DomainRole|Kind)(?<!case |new |->\\s{0,40})\\b(DeliveryScheme\\.[A-Z]|Access\\.(Keyed|Public)|DomainRole\\.[A-Z]{2}|Kind\\.BLOCKS)");
        assertThat(sources().entrySet().stream()
                        .filter(source -> test.matcher(source.getValue()).find())
                        .map(source -> nameOf(source.getKey())))
                .as("only these choose one")
                .containsExactlyInAnyOrder("DeliveryScheme", "LayoutKeys");
    }

    /** A method that answers yes or no for a scheme is a test that the compiler would not ask to be completed. */
    @Test
    void noSchemeSaysWhichItIs() {
        assertThat(CLASSES.stream()
                        .filter(type -> type.isAssignableTo(DeliveryScheme.class)
                                || type.isAssignableTo(Access.class)
                                || type.isAssignableTo(PirKind.class))
                        .flatMap(type -> type.getMethods().stream())
                        .filter(method -> method.getRawReturnType().isEquivalentTo(boolean.class)
                                && method.getRawParameterTypes().isEmpty())
                        .map(JavaMethod::getFullName))
                .isEmpty();
    }

    /** Read old, write new: only a format's reader knows that it had other versions. */
    @Test
    void noVersionIsTestedPastTheReaders() throws IOException {
        assertThat(accesses()
                        .filter(use ->
                                use.getName().matches("formatVersion|versionOf") && use instanceof JavaMethodCall)
                        .map(use -> fileOf(use.getOriginOwner())))
                .containsOnly("Json", "StoredManifest", "FormatOnePlan");
        Pattern test = Pattern.compile("(?i)(format|plan|manifest)_?version(\\(\\))? *([=!<>]=|[<>] )");
        assertThat(sources().entrySet())
                .filteredOn(source -> test.matcher(source.getValue()).find())
                .extracting(source -> nameOf(source.getKey()))
                .isEmpty();
    }

    @Test
    void theManualListsAStreamsFetchInAtMost25Files() throws IOException {
        String section = StringUtils.substringBetween(
                Files.readString(Cli.ROOT.resolve("docs/design/code.md")), "## One viewing", "\n## ");
        List<String> listed = Pattern.compile("(?m)^\\d+\\. `(\\w+)`")
                .matcher(section)
                .results()
                .map(step -> step.group(1))
                .toList();

        assertThat(listed)
                .hasSizeBetween(10, 25)
                .doesNotHaveDuplicates()
                .isSubsetOf(sources().keySet().stream()
                        .map(ArchitectureTest::nameOf)
                        .toList());
    }

    /** Stored formats spell the scheme and the access as flags and names. Only these files read them, to make the types. */
    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "QuerySharing.relay;QuerySharing", "Library.publicContent;Library", "DeliveryScheme.key;DeliveryScheme",
                "Direct.<init>;DeliveryScheme QuerySharing", "Relayed.<init>;DeliveryScheme QuerySharing",
                        "Blocks.<init>;DeliveryScheme QuerySharing",
                "Keyed.<init>;Access", "Public.<init>;Access"
            })
    void aStoredFlagIsReadInOnePlace(String member, String files) {
        assertThat(accesses()
                        .filter(use -> member.equals(use.getTargetOwner().getSimpleName() + "." + use.getName()))
                        .map(use -> fileOf(use.getOriginOwner())))
                .containsOnly(files.split(" ", -1));
    }

    /** On two cores the common pool has one thread, so a task that waits there can wait for itself. */
    @Test
    void nothingWaitsOnTheCommonPoolOrWithoutBoundForAnotherProgram() {
        Set<String> onlyCompute = Set.of("KeyRing", "Cores");
        assertThat(accesses()
                        .filter(use ->
                                !(onlyCompute.contains(use.getOriginOwner().getSimpleName())
                                        && use.getName().equals("parallel")))
                        .filter(use -> use.getTarget()
                                .getFullName()
                                .matches("java\\..*\\.(parallel|parallelStream|commonPool|onExit|waitFor)\\(\\)"
                                        + "|java\\..*\\.\\w+Async\\((?!.*Executor).*"))
                        .map(JavaAccess::getDescription))
                .isEmpty();
    }

    @Test
    void thePublicApiIsWhatTheManualLists() {
        assertThat(CLASSES.stream()
                        .filter(type -> type.getPackageName().equals("popcorn.client")
                                && type.getModifiers().contains(JavaModifier.PUBLIC)))
                .allSatisfy(type -> assertThat(type.getCodeUnits())
                        .filteredOn(unit -> unit.getModifiers().contains(JavaModifier.PUBLIC))
                        .flatExtracting(unit -> Stream.concat(
                                        unit.getRawParameterTypes().stream(), Stream.of(unit.getRawReturnType()))
                                .toList())
                        .noneMatch(used -> used.getPackageName().matches("popcorn\\.(?!client$).*")))
                .extracting(JavaClass::getSimpleName)
                .containsExactlyInAnyOrder(
                        "PopcornClient",
                        "Login",
                        "Progress",
                        "TitleStream",
                        "Player",
                        "Title",
                        "Delivery",
                        "PopcornException",
                        "Reason");
    }
}
