package popcorn.sim;

import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import popcorn.plan.MachineType;
import popcorn.plan.Plan;

/** The expanded queries of one lane's viewers. Every machine keeps each until the download ends, so the smallest decides. */
final class QueryMemory {
    private final long limit;
    private final Queue<Held> held = new PriorityQueue<>(Comparator.comparingDouble(Held::until));
    private long bytes;

    private record Held(double until, long bytes) {}

    QueryMemory(Plan plan) {
        limit = plan.domains().getFirst().machineTypes().stream()
                .mapToLong(MachineType::queryMemoryBytes)
                .min()
                .orElseThrow();
    }

    boolean hasRoom(Stage stage, double now) {
        while (!held.isEmpty() && held.element().until <= now) {
            bytes -= held.remove().bytes;
        }
        return bytes + stage.layout().expandedQueryBytes() <= limit;
    }

    void take(Stage stage, double now) {
        long query = stage.layout().expandedQueryBytes();
        if (query > 0) {
            bytes += query;
            held.add(new Held(now + stage.downloadSeconds(), query));
        }
    }
}
