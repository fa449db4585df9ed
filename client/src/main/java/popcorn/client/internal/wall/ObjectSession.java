package popcorn.client.internal.wall;

import java.util.List;

/**
 * What was drawn for one object of one generation, which a download that resumes must send again as it was.
 *
 * @param secrets a viewer's secret for each domain, as its header has it
 * @param shares for each domain
 * @param mask likewise the key that a relayed domain masks with
 */
public record ObjectSession(int lane, List<String> secrets, List<byte[]> shares, String mask) {
    @Override
    public String toString() {
        return "ObjectSession";
    }
}
