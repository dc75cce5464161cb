.PHONY: soak sanitize-gpu

EMBED_soak := tests/soak/tasks.cu tests/soak/tasks.h
SOAK_OBJECTS := $(patsubst %,$(OUT)/obj/%.o,$(wildcard tests/soak/*.c) common/number.c common/problem.c)
OBJECTS += $(SOAK_OBJECTS)
-include $(SOAK_OBJECTS:.o=.d)

$(OUT)/obj/tests/soak/%: private PREPROCESS += $(CUDA_FLAGS)

$(OUT)/embedded/soak.o: $(OUT)/embedded/soak.c $(OUT)/flags
	$(CC) -std=c17 $(COMPILE) $(CFLAGS) -c $< -o $@

$(OUT)/swingle-soak $(BUNDLE)/swingle-soak: $(SOAK_OBJECTS) $(OUT)/embedded/soak.o $(OUT)/libswingle.a
	@mkdir -p $(@D)
	$(CXX) $(SANITIZER) $(LDFLAGS) $(MOVABLE) $^ $(LIBS) -o $@

bundle: $(BUNDLE)/swingle-soak

soak: $(OUT)/swingle-soak
	$(TEST_ENVIRONMENT) $< $(SOAK_FLAGS)

sanitize-gpu: $(OUT)/swingle
	$(TEST_ENVIRONMENT) PATH="$$PATH$(if $(TOOLKIT),:$(TOOLKIT)/bin)" scripts/sanitize-gpu.sh $<
