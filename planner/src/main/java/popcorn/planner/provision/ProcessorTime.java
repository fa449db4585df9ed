package popcorn.planner.provision;

import java.util.List;
import java.util.function.ToDoubleFunction;
import popcorn.core.layout.Layout;
import popcorn.plan.MachineType;
import popcorn.plan.ServingCost;

/** What the planner charges a machine's processors. The simulator keeps its own account, so that each checks the other. */
public record ProcessorTime(MachineType type, ServingCost serving) {
    /** What a machine is expected to spend. */
    public static ProcessorTime expected(MachineType type) {
        return new ProcessorTime(type, type.servingCost());
    }

    /** What a machine is sized for. */
    public static ProcessorTime withHeadroom(MachineType type) {
        return new ProcessorTime(type, Headroom.servingCost(type));
    }

    /** The whole machine's time for a pass, and for sending its replies. */
    public double ofPass(double batch, Layout layout) {
        return type.passSeconds(batch, layout) + serving.secondsFor(batch, batch * layout.replyBytes()) / type.cores();
    }

    /** The same for so many blocks, of so many requests, whose queries have yet to be expanded. */
    public double ofBlocks(double blocks, double requests, Layout layout) {
        return type.passSeconds(blocks, requests, layout)
                + type.expansionSeconds(requests, layout)
                + serving.secondsFor(blocks, blocks * layout.replyBytes()) / type.cores();
    }

    /** The share of a machine that goes to taking viewers in, at each collection's rate. Each comes to every machine of its lane. */
    public double shareOfArrivals(List<Pyramid> pyramids, ToDoubleFunction<Pyramid> perSecond) {
        double seconds = 0;
        for (Pyramid pyramid : pyramids) {
            seconds += perSecond.applyAsDouble(pyramid)
                    * (serving.viewerSeconds() + type.expansionSeconds(1, pyramid.layout()));
        }
        return seconds / type.cores();
    }
}
