package scalasca.cubex.cube;

import java.util.ArrayList;

/** The entities of one kind. */
final class Axis<T extends Vertex> {
  final ArrayList<T> byId = new ArrayList<>();
  final ArrayList<T> roots = new ArrayList<>();

  /** How many the native report has. Ghosts count, and so do those that are not loaded yet. */
  int count;

  private boolean hasChosenIds;

  /** Lists an entity under its id, leaving null for ids that are skipped, and under its parent. */
  T add(T entity) {
    while (byId.size() <= entity.getId()) {
      byId.add(null);
    }
    byId.set(entity.getId(), entity);
    hasChosenIds |= entity.getId() != entity.index;
    Vertex parent = entity.getParent();
    if (parent == null) {
      roots.add(entity);
    } else if (entity instanceof LocationGroup) {
      ((SystemTreeNode) parent).addLocationGroup((LocationGroup) entity);
    } else {
      parent.addChild(entity);
    }
    return entity;
  }

  /** Takes numbers in the native order. That is by id, unless a caller has chosen the ids. */
  double[] orderById(double[] numbers) {
    if (!hasChosenIds) {
      return numbers;
    }
    double[] ordered = new double[byId.size()];
    for (int id = 0; id < ordered.length; id++) {
      ordered[id] = byId.get(id) == null ? 0 : numbers[byId.get(id).index];
    }
    return ordered;
  }

  /** Returns the entity with this id, or null for -1. */
  T parent(int id) {
    return id < 0 ? null : byId.get(id);
  }

  /** Returns the native number of the entity with the id of one from another report. */
  int indexOfId(Vertex stranger) {
    int id = stranger.getId();
    if (id < 0 || id >= byId.size() || byId.get(id) == null) {
      throw new ArrayIndexOutOfBoundsException(id);
    }
    return byId.get(id).index;
  }
}
