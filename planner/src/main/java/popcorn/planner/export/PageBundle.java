package popcorn.planner.export;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;

/** The web page for whoever hosts it, with the headers that it should be served under. */
public record PageBundle(URI address, Map<String, byte[]> files, Map<String, String> policies) {
    static final String FOLDER = "page";

    /** By which an export knows the folder for its own. */
    static final String MARK = "nginx.conf";

    void write(Path bundle) throws IOException {
        Path site = Files.createDirectories(bundle.resolve("site"));
        for (Map.Entry<String, byte[]> file : files.entrySet()) {
            Files.write(site.resolve(file.getKey()), file.getValue());
        }
        String folder = address.resolve(".").getPath();
        var byPath = new TreeMap<String, String>();
        policies.forEach((name, policy) -> byPath.put(folder + name, policy));
        byPath.put(folder, policies.get("index.html"));
        Map<String, Object> values = Map.of("address", address, "policies", byPath.entrySet());
        Files.writeString(site.resolve("_headers"), Templates.fill("page-headers.txt", values));
        Files.writeString(bundle.resolve(MARK), Templates.fill("page-nginx.conf", values));
        Files.writeString(bundle.resolve("README.md"), Templates.fill("page.md", values));
    }
}
