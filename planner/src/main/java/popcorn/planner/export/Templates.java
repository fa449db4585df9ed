package popcorn.planner.export;

import com.samskivert.mustache.Mustache;
import java.io.StringReader;
import java.util.Map;
import popcorn.planner.input.Resources;

/** The texts of a bundle. Whatever is put into one has been made fit for it already. */
final class Templates {
    private Templates() {}

    static String fill(String template, Map<String, ?> values) {
        return Mustache.compiler()
                .escapeHTML(false)
                .emptyStringIsFalse(true)
                .withLoader(name -> new StringReader(Resources.text(Templates.class, name)))
                .compile(Resources.text(Templates.class, template))
                .execute(values);
    }
}
