! Calls of MPI, with no source for them. messages_library.f90 is what the test links in their place.
module buffers
  implicit none
  integer, parameter :: n = 40
  real(8) :: outgoing(4), scratch(4), field(n), first, second
  common /pair/ first, second
  type halo
    real(8), allocatable :: edge(:)
    integer :: stride = 1
  end type
  type(halo) :: ring
contains
  subroutine prepare(buffer, request)
    real(8) :: buffer(4)
    integer :: request, error
    call mpi_send_init(buffer, 4, 8, 0, 0, 0, request, error)
  end subroutine

  subroutine send(request)
    integer :: request, error
    call mpi_start(request, error)
  end subroutine

  subroutine fill(j)
    integer :: j
    scratch = j
    field(j) = sum(scratch)
  end subroutine
end module

program messages
  use buffers
  implicit none
  real(8) :: local(4)
  integer :: j, rank, error, requests(3), ranks(n)
  call mpi_init(error)
  call prepare(outgoing, requests(1))
  call prepare(local, requests(2))
  allocate(ring%edge(4))
  ring%stride = 2
  call prepare(ring%edge, requests(3))
  call mpi_comm_rank(0, rank, error)
  ! Only the edge of the ring is lent, so its stride is still known.
  ! expect: parallel
  do j = 1, n/2
    field(j*ring%stride) = j
  end do
  ! No call of MPI reads scratch, so each thread may have its own.
  ! expect: parallel
  do j = 1, n
    call fill(j)
  end do
  ! expect: serial
  do j = 1, n
    call mpi_comm_rank(0, ranks(j), error)
  end do
  ! What these three loops leave in their work space is sent later, by calls that do not name it.
  outgoing = 0
  ! expect: serial
  do j = 1, n
    if (j < n/2) then
      outgoing = j
      field(j) = field(j) + sum(outgoing)
    end if
  end do
  local = 0
  ! expect: serial
  do j = 1, n
    if (j < n/2) then
      local = -j
      field(j) = field(j) + sum(local)
    end if
  end do
  ring%edge = 0
  ! expect: serial
  do j = 1, n
    if (j < n/2) then
      ring%edge(:) = 2*j
      field(j) = field(j) + sum(ring%edge)
    end if
  end do
  call send(requests(3))
  call send(requests(1))
  call send(requests(2))
  ! The message runs on from the first variable of the block.
  first = 0
  second = 0
  ! expect: serial
  do j = 1, n
    if (j < n/2) then
      second = j
      field(j) = field(j) + second
    end if
  end do
  call mpi_send(first, 2, 8, 0, 0, 0, error)
  print *, sum(field), sum(ranks)
end program
