package dev.tartan.io.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** A JSON object from a file, whose missing or mistyped fields are refused by name. */
public record Json(JsonObject fields) {
  /** As much as the safetensors library takes. */
  public static final int LONGEST = 100_000_000;

  public static Json parse(String text) {
    try {
      if (JsonParser.parseString(text) instanceof JsonObject object) {
        return new Json(object);
      }
    } catch (JsonParseException _) {
      // Reported below.
    }
    throw new BadFile("it is damaged: its metadata is not a JSON object");
  }

  public static Json read(Path file) throws IOException {
    if (Files.size(file) > LONGEST) {
      throw new BadFile("its " + file.getFileName() + " is longer than " + LONGEST + " bytes");
    }
    return parse(new String(Files.readAllBytes(file), UTF_8));
  }

  /** Builds an object from keys and values, which are JSON, text, numbers, booleans or shapes. */
  public static JsonObject object(Object... keysAndValues) {
    JsonObject object = new JsonObject();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      object.add((String) keysAndValues[i], element(keysAndValues[i + 1]));
    }
    return object;
  }

  public static JsonElement element(Object value) {
    return switch (value) {
      case JsonElement json -> json;
      case Number number -> new JsonPrimitive(number);
      case Boolean truth -> new JsonPrimitive(truth);
      case long[] shape -> element(Arrays.stream(shape).boxed().toList());
      case List<?> list -> {
        JsonArray array = new JsonArray();
        list.forEach(item -> array.add(element(item)));
        yield array;
      }
      default -> new JsonPrimitive((String) value);
    };
  }

  /** Returns a field, or JSON's null. */
  public JsonElement get(String key) {
    return Objects.requireNonNullElse(fields.get(key), JsonNull.INSTANCE);
  }

  public boolean has(String key) {
    return !get(key).isJsonNull();
  }

  /** Returns an inner object, which is empty if there is none. */
  public Json inner(String key) {
    return has(key) ? of(get(key), key) : new Json(new JsonObject());
  }

  public List<Json> objects(String key) {
    return list(key).stream().map(item -> of(item, key)).toList();
  }

  public String text(String key) {
    if (get(key) instanceof JsonPrimitive value) {
      return value.getAsString();
    }
    throw invalid(key);
  }

  public String text(String key, String otherwise) {
    return has(key) ? text(key) : otherwise;
  }

  /** Returns a list of whole numbers from 0. */
  public long[] sizes(String key) {
    return list(key).stream().mapToLong(item -> size(item, key)).toArray();
  }

  public long size(String key) {
    return size(get(key), key);
  }

  boolean truth(String key) {
    if (get(key) instanceof JsonPrimitive value && value.isBoolean()) {
      return value.getAsBoolean();
    }
    throw invalid(key);
  }

  /** Returns a list of integers of either sign. */
  List<Integer> integers(String key) {
    return integers(get(key), key);
  }

  /** Returns a list of lists, each of so many integers. */
  List<List<Integer>> tuples(String key, int length) {
    List<List<Integer>> tuples = list(key).stream().map(item -> integers(item, key)).toList();
    require(tuples.stream().allMatch(tuple -> tuple.size() == length), key);
    return tuples;
  }

  static void require(boolean isValid, String key) {
    if (!isValid) {
      throw invalid(key);
    }
  }

  public static BadFile invalid(String key) {
    return new BadFile("it is damaged: its metadata has no valid " + BadFile.quote(key));
  }

  private List<JsonElement> list(String key) {
    if (get(key) instanceof JsonArray array) {
      return array.asList();
    }
    throw invalid(key);
  }

  private static List<Integer> integers(JsonElement items, String key) {
    try {
      if (items instanceof JsonArray array) {
        return array.asList().stream().map(item -> Integer.valueOf(item.toString())).toList();
      }
    } catch (NumberFormatException _) {
      // Reported below.
    }
    throw invalid(key);
  }

  private static long size(JsonElement item, String key) {
    if (item instanceof JsonPrimitive value
        && value.isNumber()
        && value.getAsString().matches("\\d{1,18}")) {
      return value.getAsLong();
    }
    throw invalid(key);
  }

  /** Where an object only has a name, the name may stand for it. */
  private static Json of(JsonElement item, String key) {
    return switch (item) {
      case JsonObject object -> new Json(object);
      case JsonPrimitive name when name.isString() -> new Json(object("name", name));
      default -> throw invalid(key);
    };
  }
}
