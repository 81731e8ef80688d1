! A long loop within a serial one is copied, so that small sizes do not pay for a team of one.
program long_body_in_hot_loop
  real(8) :: w(45,5000), t
  n = 20 + command_argument_count()
  t = 1
  do k = 1, 10
    ! level: threaded when
    do i = 1, n
      w(1,i) = t*i + 1; w(2,i) = t*i + 2; w(3,i) = t*i + 3; w(4,i) = t*i + 4; w(5,i) = t*i + 5
      w(6,i) = t*i + 6; w(7,i) = t*i + 7; w(8,i) = t*i + 8; w(9,i) = t*i + 9; w(10,i) = t*i + 10
      w(11,i) = t*i + 11; w(12,i) = t*i + 12; w(13,i) = t*i + 13; w(14,i) = t*i + 14; w(15,i) = t*i + 15
      w(16,i) = t*i + 16; w(17,i) = t*i + 17; w(18,i) = t*i + 18; w(19,i) = t*i + 19; w(20,i) = t*i + 20
      w(21,i) = t*i + 21; w(22,i) = t*i + 22; w(23,i) = t*i + 23; w(24,i) = t*i + 24; w(25,i) = t*i + 25
      w(26,i) = t*i + 26; w(27,i) = t*i + 27; w(28,i) = t*i + 28; w(29,i) = t*i + 29; w(30,i) = t*i + 30
      w(31,i) = t*i + 31; w(32,i) = t*i + 32; w(33,i) = t*i + 33; w(34,i) = t*i + 34; w(35,i) = t*i + 35
      w(36,i) = t*i + 36; w(37,i) = t*i + 37; w(38,i) = t*i + 38; w(39,i) = t*i + 39; w(40,i) = t*i + 40
      w(41,i) = t*i + 41; w(42,i) = t*i + 42; w(43,i) = t*i + 43; w(44,i) = t*i + 44; w(45,i) = t*i + 45
    end do
    t = 1/w(45,n)
  end do
  print *, t
end program
