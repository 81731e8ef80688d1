! THREADPRIVATE frees the loops over chunks and over columns alike. There may be just one chunk.
module physics
  implicit none
  type chunk
    integer :: columns
    real(8), allocatable :: t(:,:)
  end type
  integer :: levels
  logical :: debug
  real(8) :: pressure, flux(0:60)
contains
  subroutine saturate(t)
    real(8), intent(in) :: t
    pressure = exp(t/(t + 50))
  end subroutine

  subroutine radiate(t)
    real(8), intent(inout) :: t(:)
    integer :: k
    flux(0) = 0
    do k = 1, levels
      call saturate(t(k))
      flux(k) = flux(k-1)/2 + pressure
    end do
    t = t + flux(1:levels)
  end subroutine

  subroutine advance(c)
    type(chunk), intent(inout) :: c
    integer :: i
    ! level: no caller's loop is on threads
    do i = 1, c%columns
      call radiate(c%t(:,i))
      if (debug) print *, i
    end do
  end subroutine
end module

program columns
  use physics
  implicit none
  type(chunk), allocatable :: state(:)
  integer :: chunks, n, i
  chunks = 3 + 20*command_argument_count()
  levels = 40 + command_argument_count()
  debug = command_argument_count() > 3
  allocate(state(chunks))
  do n = 1, chunks
    state(n)%columns = 200
    allocate(state(n)%t(levels,200))
    state(n)%t = reshape([(mod(i*n, 17), i = 1, levels*200)], [levels, 200])
  end do
  ! level: it has an iteration for each thread
  do n = 1, chunks
    call advance(state(n))
  end do
  print *, (state(n)%t(7,9), state(n)%t(levels,200), n = 1, chunks)
end program
