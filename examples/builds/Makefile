FC = gfortran
FFLAGS = -O2 -DCELLS=400 -Iinclude

heat: app/heat.f90 plate.o edge.o
	$(FC) $(FFLAGS) $^ -lm -o $@

plate.o: src/plate.F90 include/conduction.inc
	$(FC) $(FFLAGS) -c $<

edge.o: src/edge.c
	$(CC) -O2 -c $<
