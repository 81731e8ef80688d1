! Smoke spreads over a grid while particles drift through it.
program plume
  use grid
  use particles
  implicit none
  integer, parameter :: side = 400, many = 100003
  real(8), allocatable :: smoke(:,:), spare(:,:), height(:)
  integer, allocatable :: order(:)
  integer :: step

  allocate(smoke(side,side), spare(side,side), height(many), order(many))
  smoke = 0
  smoke(side/2,side/2) = 1000
  call release(height, order)
  do step = 1, STEPS
    call diffuse(smoke, spare)
    call drift(height, order, smoke(side/2,side/2))
  end do
  print '(a,f12.6)', 'smoke at the source', smoke(side/2,side/2)
  print '(a,f12.6)', 'highest particle   ', maxval(height)
end program
