package popcorn.plan;

import popcorn.core.manifest.Peering;

/**
 * The untrusted peers of a one-domain plan.
 *
 * @param failureRate the share of them that is down at any time
 * @param type what each is taken to be; its egress is its uplink
 * @param needed how many such peers would carry the whole audience
 * @param originShare the share of the audience that the origin's machines are sized for, as if it came to them alone
 * @param missedShare the share of slices that the origin is expected to send
 */
public record PeerFleet(
        int count,
        int replication,
        double failureRate,
        MachineType type,
        int needed,
        double originShare,
        double missedShare) {
    public Peering peering() {
        return new Peering(count, replication);
    }

    void check(int domains) {
        peering().check(domains);
        if (!(failureRate >= 0
                        && failureRate < 1
                        && originShare > 0
                        && originShare <= 1
                        && missedShare >= 0
                        && missedShare <= 1)
                || type.homomorphic() == null
                || type.egressBps() == null) {
            throw new IllegalArgumentException(
                    "scheme.peers needs shares from 0 to 1, and a type with its speeds and its egress");
        }
    }
}
