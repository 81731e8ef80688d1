! A generated program. A second run leaves alone a loop over strips that is not the first statement of its nest.
module m_457
  real(8) :: t29
  integer :: k33
  integer, allocatable :: la47(:)
  integer, allocatable :: la48(:)
end module
subroutine proc16_457(k23, k28, la32, k34, k46)
  use m_457
  implicit none
  real(8) :: k18
  real(8) :: k19
  integer :: k20
  integer :: k21
  integer :: work22(0:16)
  integer, intent(in) :: k23
  integer :: i24
  integer :: k28
  integer, intent(inout) :: la32(0:15)
  integer, intent(in) :: k34
  integer :: la37(1:17)
  common /shared35_457/ la37
  integer :: i38
  integer :: la42(0:3)
  common /shared40_457/ la42
  integer :: la45(0:5)
  common /shared43_457/ la45
  integer, intent(in) :: k46
  k20 = 1
  k21 = 0
  k19 = 0
  work22 = 0
  do i24 = 0, k23 - 1
    k20 = mod(5*k20 + 3, 64)
    k18 = sqrt((mod(k28 + i24, 1024) + 2d0*k20)**2)/4
    k19 = aint(k18/32)
    la32(i24) = iand(int(k18), 1023)
    work22(16) = work22(16) + 1
    k18 = sqrt((mod(int(t29 + k34), 1024) + 2d0*k20)**2)/4
    k19 = aint(k18/32)
    k21 = mod(int(k18), 16)
    work22(k21) = work22(k21) + int(k19/2)
    la37(k23 - i24) = iand(int(k18), 1023)
  end do
  work22(0) = work22(0) + k20
  call show_i4(int(work22), size(work22))
  do i38 = 0, k23 - 1
    la45(1:5:2) = mod(la42(1:3:1) + la47(i38 + k46), 1024)
    la48(i38) = la47(i38)
    la47(i38) = i38
  end do
end subroutine
subroutine p_457
  use m_457
  integer, parameter :: n10 = 16
  common /shared26_457/ k27
  integer :: la31(0:15)
  common /shared30_457/ la31
  integer :: la36(1:17)
  common /shared35_457/ la36
  integer :: la41(0:3)
  common /shared40_457/ la41
  integer :: la44(0:5)
  common /shared43_457/ la44
  n12 = 5 + command_argument_count()
  k27 = 95
  t29 = 85
  call fill_i4(la31, 16, 96)
  k33 = 12
  call fill_i4(la36, 17, 20)
  call fill_i4(la41, 4, 9)
  call fill_i4(la44, 6, 15)
  allocate (la47(-1:22))
  call fill_i4(la47, 24, 50)
  allocate (la48(0:n10))
  call fill_i4(la48, 17, 72)
  call proc14_457()
  call show_i4(la31, 16)
  call show(1d0*k33)
  call show_i4(la36, 17)
  call show_i4(la41, 4)
  call show_i4(la47, 24)
  call show_i4(la48, 17)
contains
  subroutine proc14_457()
    external :: proc16_457
    call proc16_457(n10, k27, la31, k33, n12)
  end subroutine
end subroutine
program driver
  logical, external :: due
  if (due(457)) call p_457
end program
function due(number)
  logical :: due
  character(20) :: text
  call get_environment_variable('FIRST_PROGRAM', text)
  read (text, '(i20)') least
  due = number >= least
  if (due) print '(a, i0)', '#', number
  flush (6)
end function
subroutine show(x)
  real(8), intent(in) :: x
  print *, x
end subroutine
subroutine fill_i4(a, n, k)
  integer :: a(n)
  !$telaio serial
  do i = 1, n
    a(i) = mod(k + i*(k + 36), 1021)
  end do
end subroutine
subroutine show_i4(a, n)
  integer, intent(in) :: a(n)
  integer(8) :: digest
  digest = 0
  !$telaio serial
  do i = 1, n
    digest = modulo(31*digest + modulo(transfer(dble(a(i)), digest), 1000000007_8), 1000000007_8)
  end do
  call show(dble(digest))
end subroutine
